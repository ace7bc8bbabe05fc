"""The one-time export to ONNX, with an int8 backbone where that keeps the answers."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from i2v_plugins.detectors.exported.card import CELL
from i2v_plugins.detectors.exported.network import Network
from i2v_plugins.onnx_export import quiet, to_onnx
from i2v_plugins.onnx_session import cpu_session
from i2vcli.errors import I2VError, first_line
from i2vcli.files import files_in, replacing, write_text
from i2vcli.graph.boxes import Array, corner_boxes, iou
from i2vcli.progress import progress
from i2vcli.video.decode import first_picture

# Fixed pictures, so that results never depend on which video came first.
CALIBRATION = Path(__file__).with_name("calibration")
CALIBRATION_SIDE = 448
# Mean of IoU times score agreement over confident objects; below it, int8 has cost accuracy.
MIN_AGREEMENT = 0.9


def export(network: Network, model_path: Path, card_path: Path, *, int8: bool) -> None:
    with progress("Preparing the detector, once", 4) as done, TemporaryDirectory() as scratch:
        frames = map(first_picture, files_in(CALIBRATION, {".jpg"}))
        pictures = [f.rgb(network.card.input_size(f.size, CALIBRATION_SIDE))[None] for f in frames]
        done(1)
        best = Path(scratch, "float.onnx")
        with quiet():
            # Folding batch norms into the convolutions lets each block stay in int8.
            cpu_session(_trace(network), optimise="ENABLE_BASIC", save_to=best)
            done(2)
            if int8 and (quantised := _quantised(best, pictures)):
                best = quantised
        done(3)
        with replacing(model_path) as partial:
            cpu_session(best, save_to=partial)
        write_text(card_path, network.card.model_dump_json())


def _trace(network: Network) -> bytes:
    fixed_size = network.card.fixed_size
    width, height = fixed_size or (640, 480)
    example = {"pixels": torch.zeros(1, height, width, 3, dtype=torch.uint8)}
    try:
        multiple = CELL if network.card.short_side else 1
        return to_onnx(network, example, () if fixed_size else (1, 2), multiple)
    except torch.onnx.OnnxExporterError as error:
        raise I2VError(
            f"the detector does not export to ONNX ({first_line(error.__cause__ or error)}). "
            "Set `detector_options: {runtime: torch}` in a config."
        ) from error


def _backbone_nodes(graph: onnx.GraphProto) -> list[str]:
    """Convolutions and what joins them. The transformer's outliers do not survive int8."""
    names, outputs = [], set[str]()
    for node in graph.node:
        joins = node.op_type in ("Add", "Relu", "MaxPool") and outputs.issuperset(node.input)
        if node.op_type == "Conv" or joins:
            names.append(node.name)
            outputs.update(node.output)
    return names


def _quantised(source: Path, pictures: list[Array]) -> Path | None:
    from onnxruntime import quantization

    class Pictures(quantization.CalibrationDataReader):  # type: ignore[misc]
        def __init__(self) -> None:
            self.feeds = ({"pixels": picture} for picture in pictures)

        def get_next(self) -> dict[str, Array] | None:
            return next(self.feeds, None)

    if not (nodes := _backbone_nodes(onnx.load(source).graph)):
        return None
    target = source.with_name("int8.onnx")
    quantization.quantize_static(
        source,
        target,
        Pictures(),
        per_channel=True,
        reduce_range=overflows(127),
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_quantize=nodes,
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
    )
    kept = agreement(_answers(source, pictures), _answers(target, pictures)) >= MIN_AGREEMENT
    return target if kept else None


def overflows(weight: int) -> bool:
    """Whether this processor gets an int8 convolution wrong, at weights this large.

    Those without VNNI do at 8 bits, and only in bright places, which test pictures can miss.
    """
    channels = 64
    constants = {
        "one": np.float32(1),
        "zero": np.uint8(0),
        "weights": np.full((channels, channels, 1, 1), weight, np.int8),
        "signed_zero": np.int8(0),
        "step": np.float32(channels * weight * 255 / 200),  # So the right answer is 200.
    }
    inputs = ["x", "one", "zero", "weights", "one", "signed_zero", "step", "zero"]
    ends = [[helper.make_tensor_value_info(n, onnx.TensorProto.UINT8, None)] for n in "xy"]
    stored = [numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items()]
    node = helper.make_node("QLinearConv", inputs, ["y"])
    graph = helper.make_graph([node], "probe", ends[0], ends[1], stored)
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    bright = np.full((1, channels, 8, 8), 255, np.uint8)
    return bool((cpu_session(model.SerializeToString()).run(None, {"x": bright})[0] != 200).any())


def _answers(model: Path, pictures: list[Array]) -> list[list[Array]]:
    session = cpu_session(model)
    return [[out[0] for out in session.run(None, {"pixels": picture})] for picture in pictures]


def agreement(expected: list[list[Array]], actual: list[list[Array]]) -> float:
    """How well each confident object is found again, from 0 to 1; 0 if there is none."""
    matches = []
    for (scores, boxes), (other_scores, other_boxes) in zip(expected, actual, strict=True):
        overlap = iou(corner_boxes(boxes)[:, None], corner_boxes(other_boxes))
        for query, label in np.argwhere(scores > 0.8):
            likeness = 1 - np.abs(other_scores[:, label] - scores[query, label])
            matches.append((overlap[query] * likeness).max())
    return float(np.mean(matches)) if matches else 0.0
