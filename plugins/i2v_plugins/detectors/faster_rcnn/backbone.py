"""A timm backbone's maps, and the features that proposals are made from."""

from collections import OrderedDict
from dataclasses import dataclass

from timm.layers import freeze_batch_norm_2d
from torch import Tensor, nn
from torchvision.models.detection.faster_rcnn import TwoMLPHead
from torchvision.ops.feature_pyramid_network import FeaturePyramidNetwork, LastLevelMaxPool

from i2v_plugins.detectors.faster_rcnn.pooling import POOLED_SIDE
from i2v_plugins.timm_models import timm_model
from i2vcli.backends import I2VError

VGG_DROPOUT = 0.5


@dataclass(frozen=True)
class Shape:
    strides: tuple[int, ...]  # Of the maps that regions are pooled from.
    anchors: tuple[tuple[int, ...], ...]  # Their sizes on each map; one more adds a coarser map.
    width: int | None  # Of the pyramid. Without one, the backbone's last layers are the box head.
    head_width: int
    canonical_size: int  # A region of this size is pooled at stride 16.
    candidates: int  # The best anchors, of which `proposals` are left by suppression.
    proposals: int
    regions: int  # Trained on, in each picture.


SHAPES = {
    "light": Shape((8, 16, 32), ((24, 40), (64, 104), (168, 272)), 96, 256, 96, 600, 100, 64),
    "paper": Shape((16,), ((64, 128, 256, 512),), None, 0, 224, 1700, 300, 256),
    # torchvision's fasterrcnn_resnet50_fpn, name for name, so that its weights load.
    "coco": Shape(
        (4, 8, 16, 32), ((32,), (64,), (128,), (256,), (512,)), 256, 1024, 224, 3000, 300, 256
    ),
}


class Backbone(nn.Module):
    def __init__(self, name: str, shape: Shape, *, pretrained: bool) -> None:
        super().__init__()
        self.name, self.shape = name, shape
        body = timm_model(name, pretrained=pretrained, features_only=True)
        if not hasattr(body, "return_layers"):  # MobileNets list their layers only if asked.
            listed = {"feature_cls": "list", "flatten_sequential": True}
            body = timm_model(name, pretrained=pretrained, features_only=True, feature_cfg=listed)
        self.body = freeze_batch_norm_2d(body)
        self.channels = dict(
            zip(body.feature_info.reduction(), body.feature_info.channels(), strict=True)
        )
        if not {4, 8, 16, 32} <= self.channels.keys() or not hasattr(body, "return_layers"):
            raise I2VError(f'the backbone "{name}" lacks maps at strides 4 to 32. Try resnet18.')
        for child in list(body)[self._children_through(shape.strides[-1]) :]:
            del body[child]
        self.out_channels = shape.width or self.channels[shape.strides[0]]
        if shape.width:
            coarser = LastLevelMaxPool() if len(shape.anchors) > len(shape.strides) else None
            inputs = [self.channels[stride] for stride in shape.strides]
            self.fpn = FeaturePyramidNetwork(inputs, shape.width, coarser)

    def _children_through(self, stride: int) -> int:
        name = list(self.body.return_layers)[list(self.channels).index(stride)]
        return list(self.body).index(name) + 1

    def freeze(self, stride: int) -> None:
        """The layers up to the map of this stride."""
        for child in list(self.body.values())[: self._children_through(stride)]:
            child.requires_grad_(False)

    def forward(self, pictures: Tensor) -> tuple[dict[int, Tensor], dict[str, Tensor]]:
        maps = dict(zip(self.channels, self.body(pictures), strict=False))
        chosen = OrderedDict((str(stride), maps[stride]) for stride in self.shape.strides)
        return maps, self.fpn(chosen) if self.shape.width else chosen

    def box_head(self, *, pretrained: bool) -> tuple[nn.Module, int]:
        """What turns a pooled region into a vector, and that vector's length."""
        if self.shape.width:
            width = self.shape.head_width
            return TwoMLPHead(self.shape.width * POOLED_SIDE**2, width), width
        whole = timm_model(self.name, pretrained=pretrained)
        last = getattr(whole, "layer4", None) or getattr(whole, "pre_logits", None)
        if last is None:
            raise I2VError(f"the paper's shape needs a VGG or a ResNet, not {self.name}.")
        if dropout := getattr(last, "drop", None):  # timm's VGG has none by default.
            dropout.p = VGG_DROPOUT
        after = nn.Dropout(VGG_DROPOUT if dropout else 0)
        layers = (freeze_batch_norm_2d(last), nn.AdaptiveAvgPool2d(1), nn.Flatten(), after)
        return nn.Sequential(*layers), whole.head_hidden_size
