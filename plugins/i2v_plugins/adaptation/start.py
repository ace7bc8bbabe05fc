"""Starting a detector from a run, a file or torchvision's COCO weights."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torchvision.models import detection
from torchvision.ops import FrozenBatchNorm2d

from i2v_plugins import hub
from i2v_plugins.detectors.faster_rcnn.card import WEIGHTS
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2v_plugins.detectors.faster_rcnn.weights import load_detector
from i2vcli.datasets.classes import naming
from i2vcli.errors import I2VError, first_line

COCO = "coco"
NEW_CLASS_LOGITS = 4.0
_COCO_WEIGHTS = detection.FasterRCNN_ResNet50_FPN_Weights.COCO_V1
_BODY, _CLASSES = "backbone.body.", "roi_heads.box_predictor.cls_score.weight"
_DETR_BODY = "model.backbone.conv_encoder.model."


@dataclass
class Start:
    source: str
    tensors: dict[str, Tensor]
    labels: list[str]
    backbone: str | None = None  # None where the file holds just a backbone, of unknown kind.
    shape: str | None = None


def read_start(source: str) -> Start:
    path = Path(source)
    if path.is_dir() or path.name == WEIGHTS:
        network = load_detector(path)
        card = network.run_card
        return Start(source, network.state_dict(), card.labels, card.backbone, card.shape)
    try:
        return _from_tensors(source, _tensors(source))
    except Exception as error:  # Downloads, pickles and torchvision each raise their own.
        raise I2VError(
            f"--init {source}: does not load ({first_line(error)}). Give a run, `coco`, or a file "
            "of weights for torchvision's fasterrcnn_resnet50_fpn or for the backbone."
        ) from error


def default_backbone() -> Start:
    """The default detector's ResNet-50, which has learned to find COCO's objects."""
    stored = load_file(
        hub.model_folder(hub.DETR, [hub.WEIGHTS], hub.PINNED[hub.DETR]) / hub.WEIGHTS
    )
    tensors = {name.replace(_DETR_BODY, _BODY): value for name, value in stored.items()}
    return Start(hub.DETR, tensors, [], "resnet50")


def _tensors(source: str) -> dict[str, Tensor]:
    if source == COCO:
        return _COCO_WEIGHTS.get_state_dict(check_hash=True, weights_only=True)
    if source.lower().endswith(".safetensors"):
        return load_file(source)
    with torch.serialization.safe_globals([Namespace]):  # torchvision's script stores its flags.
        stored = torch.load(source, map_location="cpu", weights_only=True)
    return stored.get("model") or stored.get("state_dict") or stored


def _from_tensors(source: str, tensors: dict[str, Tensor]) -> Start:
    if _CLASSES not in tensors:  # VGG's `features.0` is `features_0` in timm's feature extractor.
        named = {_BODY + name.replace("features.", "features_"): v for name, v in tensors.items()}
        head = {
            "roi_heads.box_head.0." + n.partition(".")[2]: v
            for n, v in tensors.items()
            if n.startswith(("layer4.", "pre_logits."))
        }
        return Start(source, named | head, [])
    classes, known = len(tensors[_CLASSES]), _COCO_WEIGHTS.meta["categories"]
    model = detection.fasterrcnn_resnet50_fpn(weights_backbone=None, num_classes=classes)
    model.load_state_dict(tensors)  # This also brings the names of old releases up to date.
    for layer in model.modules() if source == COCO else ():
        if isinstance(layer, FrozenBatchNorm2d):  # These weights were trained with an eps of 0.
            layer.running_var -= layer.eps
    labels = known[1:] if classes == len(known) else []
    return Start(source, model.state_dict(), labels, "resnet50", COCO)


def apply_start(network: FasterRcnn, start: Start) -> None:
    """Every layer that fits is taken over; of the predictor, the classes that the start knows."""
    own = network.state_dict()
    fitting = {n for n, v in start.tensors.items() if n in own and v.shape == own[n].shape}
    if missing := [name for name in own if name.startswith(_BODY) and name not in fitting]:
        raise I2VError(
            f"--init {start.source}: has no weights for {missing[0].removeprefix(_BODY)} of "
            f"{network.run_card.backbone}. Name the --backbone that they are for."
        )
    class_of = naming(start.labels, {})
    rows = {0: 0} | {
        row: start.labels.index(known) + 1
        for row, label in enumerate(network.run_card.labels, start=1)
        if (known := class_of(label))
    }
    same_classes = start.labels == network.run_card.labels
    for name, value in own.items():
        if "box_predictor" in name and start.labels:
            theirs = start.tensors[name].unflatten(0, (len(start.labels) + 1, -1))
            ours = value.unflatten(0, (-1, theirs.shape[1]))
            if "cls_score" in name:  # A new class starts well below background, wherever that is.
                ours[:] = theirs[0] - NEW_CLASS_LOGITS * name.endswith("bias")
            ours[list(rows)] = theirs[list(rows.values())]
        elif name in fitting and (same_classes or "columns" not in name):
            value.copy_(start.tensors[name])
