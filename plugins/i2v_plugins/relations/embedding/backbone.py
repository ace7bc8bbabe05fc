"""What gives appearance, as ONNX: a frozen timm backbone, or an adapted detector's regions."""

from pathlib import Path

import torch
from torch import Tensor, nn

from i2v_plugins.detectors.exported.card import STRIDE
from i2v_plugins.detectors.exported.network import Normalise
from i2v_plugins.detectors.faster_rcnn.weights import load_detector
from i2v_plugins.onnx_export import to_onnx
from i2v_plugins.timm_models import timm_model
from i2vcli.backends import I2VError, first_line

_EXAMPLE = torch.zeros(1, 224, 256, 3, dtype=torch.uint8)


class _FeatureMap(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        # The last map but one: the last is too coarse for a cup in a hand.
        self.network = timm_model(name, features_only=True, out_indices=[-2])
        self.normalise = Normalise(*(self.network.pretrained_cfg[key] for key in ("mean", "std")))

    def forward(self, pixels: Tensor) -> Tensor:
        return self.network(self.normalise(pixels))[0]


class _RegionVectors(nn.Module):
    def __init__(self, run: Path) -> None:
        super().__init__()
        self.detector = load_detector(run)

    def forward(self, pixels: Tensor, boxes: Tensor) -> Tensor:
        _, pyramid = self.detector.backbone(self.detector.normalise(pixels))
        return self.detector.describe(pyramid, boxes[None])[1]


def backbone_onnx(name: str) -> bytes:
    try:
        return to_onnx(
            _FeatureMap(name), {"pixels": _EXAMPLE}, free_axes=(1, 2)
        ).SerializeToString()
    except torch.onnx.OnnxExporterError as error:
        raise I2VError(
            f'the backbone "{name}" does not export: {first_line(error)}. Try resnet18.'
        ) from error


def regions_onnx(run: Path) -> bytes:
    examples = {"pixels": _EXAMPLE, "boxes": torch.tensor([[0.0, 0, 60, 90]] * 5)}
    return to_onnx(
        _RegionVectors(run), examples, (1, 2), STRIDE, lists=["boxes"]
    ).SerializeToString()
