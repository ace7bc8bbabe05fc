"""Tunes a detector to this machine, in int8 as far as that keeps its answers."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx

from i2v_plugins.detectors.exported.card import CARD, ModelCard
from i2v_plugins.onnx_session import Session, quiet
from i2v_plugins.quantisation import overflows
from i2vcli.backends import Array, corner_boxes, files_in, iou, read_picture, replacing

# Fixed pictures, so that results never depend on which video came first.
CALIBRATION = Path(__file__).with_name("calibration")
CALIBRATION_SIDE = 448
# Mean of IoU times score agreement over confident objects; below it, int8 has cost accuracy.
MIN_AGREEMENT = 0.9
HEAD_LAYERS = 4


def prepare(
    model: onnx.ModelProto, path: Path, own_pictures: Sequence[Path] = (), *, int8: bool
) -> None:
    """A model that knows one camera finds nothing in the fixed pictures, so it brings its own."""
    card = ModelCard.model_validate_json({p.key: p.value for p in model.metadata_props}[CARD])
    frames = map(read_picture, own_pictures or files_in(CALIBRATION, {".jpg"}))
    pictures = [frame.rgb(card.input_size(frame.size, CALIBRATION_SIDE))[None] for frame in frames]
    with TemporaryDirectory() as scratch, quiet():
        # Folding batch norms into the convolutions lets each block stay in int8.
        best = Path(scratch, "float.onnx")
        Session(model.SerializeToString(), optimise="ENABLE_BASIC", save_to=best)
        expected = _answers(best, pictures) if int8 else []
        for quantise in (partial(_with_int8_backbone, pictures), _with_int8_products) * int8:
            if (file := quantise(best)) and agreement(
                expected, _answers(file, pictures)
            ) >= MIN_AGREEMENT:
                best = file
        with replacing(path) as unfinished:
            Session(best, save_to=unfinished)


def _backbone_nodes(graph: onnx.GraphProto) -> list[str]:
    """Convolutions and what joins them. A transformer's outliers do not survive fixed scales."""
    names, outputs = [], set[str]()
    for node in graph.node:
        joins = node.op_type in ("Add", "Relu", "MaxPool") and outputs.issuperset(node.input)
        if node.op_type == "Conv" or joins:
            names.append(node.name)
            outputs.update(node.output)
    return names


def _with_int8_backbone(pictures: list[Array], source: Path) -> Path | None:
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
    return target


def _with_int8_products(source: Path) -> Path | None:
    """Each product finds its scale as it runs. The heads that give the answers stay in float."""
    from onnxruntime.quantization import quantize_dynamic

    graph, target = onnx.load(source).graph, source.with_name("products.onnx")
    weights = {one.name for one in graph.initializer}
    layers = [
        n.name for n in graph.node if n.op_type in ("MatMul", "Gemm") and n.input[1] in weights
    ]
    # The quantiser first turns each Gemm into a MatMul of a longer name.
    if not (nodes := [name + end for name in layers[:-HEAD_LAYERS] for end in ("", "_MatMul")]):
        return None
    settings = {"per_channel": True, "reduce_range": overflows(127), "nodes_to_quantize": nodes}
    quantize_dynamic(source, target, ["MatMul"], **settings)
    return target


def _answers(model: Path, pictures: list[Array]) -> list[list[Array]]:
    session = Session(model)
    return [[out[0] for out in session.run(picture)] for picture in pictures]


def agreement(expected: list[list[Array]], actual: list[list[Array]]) -> float:
    """How well each confident object is found again, from 0 to 1; 0 if there is none."""
    matches = []
    for (scores, boxes), (other_scores, other_boxes) in zip(expected, actual, strict=True):
        overlap = iou(corner_boxes(boxes)[:, None], corner_boxes(other_boxes))
        for query, label in np.argwhere(scores > 0.8):
            similarity = 1 - np.abs(other_scores[:, label] - scores[query, label])
            matches.append((overlap[query] * similarity).max())
    return float(np.mean(matches)) if matches else 0.0
