"""A torch detector as a portable ONNX model, which holds its own card."""

import torch
from onnx import ModelProto

from i2v_plugins.detectors.exported.card import CARD, STRIDE
from i2v_plugins.detectors.exported.network import Network
from i2v_plugins.onnx_export import to_onnx
from i2vcli.backends import I2VError, first_line


def trace(network: Network) -> ModelProto:
    fixed_size = network.card.fixed_size
    width, height = fixed_size or (640, 480)
    example = {"pixels": torch.zeros(1, height, width, 3, dtype=torch.uint8)}
    try:
        multiple = STRIDE if network.card.short_side else 1
        model = to_onnx(network, example, () if fixed_size else (1, 2), multiple)
    except torch.onnx.OnnxExporterError as error:
        raise I2VError(
            f"the detector does not export to ONNX ({first_line(error.__cause__ or error)}). "
            "Set `detector_options: {runtime: torch}` in a config."
        ) from error
    model.metadata_props.add(key=CARD, value=network.card.model_dump_json())
    return model
