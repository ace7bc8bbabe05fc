"""A frozen timm backbone, as ONNX."""

from pathlib import Path

import timm
import torch
from torch import Tensor, nn

from i2v_plugins.onnx_export import to_onnx
from i2vcli.errors import I2VError, first_line


class _FeatureMap(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        source = f"local-dir:{name}" if Path(name).is_dir() else name.removeprefix("timm/")
        # The last map but one: the last is too coarse for a cup in a hand.
        self.network = timm.create_model(
            source, pretrained=True, features_only=True, out_indices=[-2]
        )
        config = self.network.pretrained_cfg
        self.mean, self.spread = (
            255 * torch.tensor(config[k]).view(3, 1, 1) for k in ("mean", "std")
        )

    def forward(self, pixels: Tensor) -> Tensor:
        return self.network((pixels.permute(0, 3, 1, 2) - self.mean) / self.spread)[0]


def backbone_onnx(name: str) -> bytes:
    try:
        example = {"pixels": torch.zeros(1, 224, 256, 3, dtype=torch.uint8)}
        return to_onnx(_FeatureMap(name), example, free_axes=(1, 2))
    except Exception as error:  # timm, the hub and the exporter each raise their own.
        raise I2VError(
            f'the backbone "{name}" does not load: {first_line(error)}. '
            "Give a pretrained convolutional timm model, such as resnet18.a1_in1k."
        ) from error
