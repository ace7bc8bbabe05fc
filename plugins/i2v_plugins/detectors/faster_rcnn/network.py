"""torchvision's Faster R-CNN, run step by step so that methods can see what lies between."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import concat_box_prediction_layers
from torchvision.ops import box_convert, nms

from i2v_plugins.detectors.exported.card import ModelCard
from i2v_plugins.detectors.exported.network import Network, Normalise
from i2v_plugins.detectors.faster_rcnn.backbone import SHAPES, Backbone
from i2v_plugins.detectors.faster_rcnn.card import RunCard
from i2v_plugins.detectors.faster_rcnn.context import Context
from i2v_plugins.detectors.faster_rcnn.pooling import POOLED_SIDE, pooled_regions
from i2v_plugins.detectors.faster_rcnn.targets import (
    ANCHORS,
    BACKGROUND,
    REGIONS,
    Truth,
    label_and_sample,
    rows,
)

PROPOSAL_IOU, DETECTION_IOU = 0.7, 0.4
SAMPLED_ANCHORS = 256
SUPPRESSED_TOGETHER = 2400  # Boxes. Each call waits for the GPU, but its cost is quadratic.
BACKGROUND_LOGIT = 3.0  # An untrained detector finds nothing, and not everything.


@dataclass
class Features:
    """What the network made of a batch of pictures."""

    maps: dict[int, Tensor]  # The backbone's, by stride.
    regions: list[Tensor]  # For each picture (R, 4).
    pooled: Tensor  # (all R, C, 7, 7)
    vectors: Tensor  # (all R, D)
    losses: dict[str, Tensor] = field(default_factory=dict)


class FasterRcnn(Network):
    def __init__(self, run_card: RunCard, *, pretrained: str | None = None) -> None:
        """`pretrained` names where the backbone's weights come from; without it they are random."""
        super().__init__()
        self.run_card, self.shape = run_card, SHAPES[run_card.shape]
        self.card = ModelCard(
            labels=run_card.labels,
            short_side=run_card.short_side,
            brightens=run_card.brightens,
            nms_iou=DETECTION_IOU,
        )
        source, loaded = pretrained or run_card.backbone, bool(pretrained)
        self.backbone = backbone = Backbone(source, self.shape, pretrained=loaded)
        config = backbone.body.pretrained_cfg
        self.normalise = Normalise(config["mean"], config["std"])
        head, self.vector_size = backbone.box_head(pretrained=loaded)
        anchors, classes = self.shape.anchors, len(run_card.labels) + 1
        parts = FasterRCNN(
            backbone,
            rpn_anchor_generator=AnchorGenerator(anchors, ((0.5, 1.0, 2.0),) * len(anchors)),
            box_head=head,
            box_predictor=FastRCNNPredictor(self.vector_size, classes),
        )
        self.rpn, self.roi_heads = parts.rpn, parts.roi_heads
        predictor = self.roi_heads.box_predictor
        nn.init.normal_(predictor.cls_score.weight, std=0.01)
        nn.init.normal_(predictor.bbox_pred.weight, std=0.001)
        predictor.cls_score.bias.data[0] = BACKGROUND_LOGIT
        stride = run_card.context_stride
        self.context = Context(backbone.channels, stride, 5 * classes) if stride else None

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        maps, pyramid, proposals, _ = self._propose(pixels)
        logits, deltas = self._predict(maps, self.describe(pyramid, proposals)[1])
        regions, count = proposals.flatten(0, 1), self.shape.proposals
        scores = logits.float().softmax(dim=1)[:, 1:] * (regions[:, 2:3] > 0)
        deltas = _of_class(deltas, scores.argmax(dim=1) + 1)
        boxes = self.roi_heads.box_coder.decode_single(deltas.float(), regions)
        boxes = box_convert(boxes / _extent(pixels), "xyxy", "cxcywh")
        return scores.unflatten(0, (-1, count)), boxes.unflatten(0, (-1, count))

    def extract(self, pixels: Tensor) -> Features:
        """A pass over unlabelled pictures, with the best proposals as its regions."""
        maps, pyramid, proposals, _ = self._propose(pixels)
        regions = proposals[:, : self.shape.regions]
        return Features(maps, list(regions), *self.describe(pyramid, regions))

    def learn(self, pixels: Tensor, truth: Truth) -> Features:
        """A pass over labelled pictures, with Faster R-CNN's four losses."""
        maps, pyramid, proposals, (anchors, objectness, offsets) = self._propose(pixels)
        first = label_and_sample(anchors, truth, ANCHORS, SAMPLED_ANCHORS)
        is_object = (first.classes > BACKGROUND).flatten().float()
        objectness, offsets = (
            rows(one, first.chosen).flatten(0, 1) for one in (objectness, offsets)
        )
        objects = truth.boxes * (truth.classes >= 0)[..., None]
        second = label_and_sample(
            torch.cat([proposals, objects], 1), truth, REGIONS, self.shape.regions
        )
        result = Features(maps, list(second.boxes), *self.describe(pyramid, second.boxes))
        logits, deltas = self._predict(maps, result.vectors)
        classes = second.classes.flatten().clamp(min=BACKGROUND)
        result.losses = {
            "objectness": first.mean(
                binary_cross_entropy_with_logits(objectness.float(), is_object, reduction="none")
            ),
            "proposal box": first.box_loss(offsets, self.rpn.box_coder),
            "class": second.mean(cross_entropy(logits.float(), classes, reduction="none")),
            "box": second.box_loss(_of_class(deltas, classes), self.roi_heads.box_coder),
        }
        return result

    def describe(self, pyramid: dict[str, Tensor], regions: Tensor) -> tuple[Tensor, Tensor]:
        """Each region (B, R, 4) pooled from the map that suits its size, and as a vector."""
        pictures = torch.arange(len(regions), device=regions.device)[:, None, None]
        rois = torch.cat([pictures.expand_as(regions[..., :1]).float(), regions], 2).flatten(0, 1)
        strides = self.shape.strides
        size = (rois[:, 3:] - rois[:, 1:3]).prod(dim=1).clamp(min=1).sqrt()
        suited = 16 * 2 ** torch.floor(torch.log2(size / self.shape.canonical_size) + 1e-6)
        suited = suited.clamp(strides[0], strides[-1])
        pooled = rois.new_zeros(rois.shape[0], self.backbone.out_channels, POOLED_SIDE, POOLED_SIDE)
        for stride in strides:
            chosen = torch.nonzero(suited == stride)[:, 0]
            own = pooled_regions(pyramid[str(stride)], rois[chosen], stride, training=self.training)
            pooled = pooled.index_put((chosen,), own.float())
        return pooled, self.roi_heads.box_head(pooled)

    def _propose(
        self, pixels: Tensor
    ) -> tuple[dict[int, Tensor], dict[str, Tensor], Tensor, tuple[Tensor, Tensor, Tensor]]:
        """Maps, pyramid and proposals (B, P, 4); and the anchors with their scores and offsets."""
        pictures, count = self.normalise(pixels), len(pixels)
        maps, pyramid = self.backbone(pictures)
        features = list(pyramid.values())
        objectness, offsets = concat_box_prediction_layers(*self.rpn.head(features))
        objectness, offsets = objectness.view(count, -1), offsets.view(count, -1, 4)
        # The generator would take bf16 from the maps, which cannot count pixels.
        anchors = self.rpn.anchor_generator(
            ImageList(pictures, [pictures.shape[-2:]]), [f[:1].float() for f in features]
        )[0].expand(count, -1, -1)
        scores, best = objectness.detach().float().topk(self.shape.candidates)
        moves, starts = (rows(one, best).flatten(0, 1) for one in (offsets.detach(), anchors))
        boxes = self.rpn.box_coder.decode_single(moves.float(), starts)
        boxes = torch.minimum(boxes.clamp(min=0), _extent(pixels))
        # Near-empty boxes are what makes the regression loss infinite.
        boxes = torch.cat([boxes[:, :2], torch.maximum(boxes[:, 2:], boxes[:, :2] + 2)], dim=1)
        together = max(SUPPRESSED_TOGETHER // self.shape.candidates, 1)
        groups = zip(boxes.view(count, -1, 4).split(together), scores.split(together), strict=True)
        proposals = torch.cat([_batched_nms(*group, self.shape.proposals) for group in groups])
        return maps, pyramid, proposals, (anchors, objectness, offsets)

    def _predict(self, maps: dict[int, Tensor], vectors: Tensor) -> tuple[Tensor, Tensor]:
        logits, deltas = self.roi_heads.box_predictor(vectors)
        if self.context is None:
            return logits, deltas
        added = self.context(maps)
        added = added[:, None].expand(-1, len(vectors) // len(added), -1).flatten(0, 1)
        return logits + added[:, : logits.shape[1]], deltas + added[:, logits.shape[1] :]


def _batched_nms(boxes: Tensor, scores: Tensor, count: int) -> Tensor:
    """Each picture's best `count` boxes (B, N, 4) after suppression, filled up with empty ones."""
    apart = torch.arange(len(boxes), device=boxes.device)[:, None, None] * (boxes.max() + 1)
    chances = scores.sigmoid().flatten()
    kept = nms((boxes + apart).flatten(0, 1), chances, PROPOSAL_IOU)
    chances, best = (
        torch.zeros_like(chances).scatter(0, kept, 1 + chances[kept]).view_as(scores).topk(count)
    )
    return rows(boxes, best) * (chances > 0)[..., None]


def _of_class(deltas: Tensor, classes: Tensor) -> Tensor:
    """Of each region's deltas (R, 4 × classes), the four of one class."""
    return deltas.unflatten(1, (-1, 4)).gather(1, classes[:, None, None].expand(-1, 1, 4))[:, 0]


def _extent(pixels: Tensor) -> Tensor:
    sides = [torch.full((), side, device=pixels.device) for side in pixels.shape[2:0:-1]]
    return torch.stack(sides * 2).float()
