"""torchvision's Faster R-CNN, run step by step so that methods can see what lies between."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.roi_heads import fastrcnn_loss
from torchvision.models.detection.rpn import concat_box_prediction_layers
from torchvision.ops import box_convert, box_iou, nms, roi_align

from i2v_plugins.detectors.exported.card import ModelCard
from i2v_plugins.detectors.exported.network import Network, Normalise
from i2v_plugins.detectors.faster_rcnn.backbone import POOLED_SIDE, SHAPES, Backbone
from i2v_plugins.detectors.faster_rcnn.card import RunCard
from i2v_plugins.detectors.faster_rcnn.context import Context

PROPOSAL_IOU, DETECTION_IOU = 0.7, 0.4
IGNORED_IOU = 0.3  # What overlaps an ignored box this much is not taught as background.
BACKGROUND_LOGIT = 3.0  # An untrained detector finds nothing, and not everything.


@dataclass
class Truth:
    boxes: Tensor  # (N, 4)
    classes: Tensor  # (N,), from 0; -1 marks a box to ignore.


@dataclass
class Pass:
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
            labels=run_card.labels, short_side=run_card.short_side, nms_iou=DETECTION_IOU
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
            box_batch_size_per_image=self.shape.regions,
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
        count = self.shape.proposals
        # Filled up with empty boxes, so that the output has one shape.
        places = torch.arange(count, device=pixels.device)
        regions = [torch.cat([own, own.new_zeros(count, 4)])[places] for own in proposals]
        logits, deltas = self._predict(maps, self.describe(pyramid, regions)[1], regions)
        scores = logits.softmax(dim=1)[:, 1:] * (torch.cat(regions)[:, 2:3] > 0)
        best = scores.argmax(dim=1)[:, None, None].expand(-1, 1, 4) + 1
        deltas = deltas.unflatten(1, (-1, 4)).gather(1, best)[:, 0]
        boxes = self.roi_heads.box_coder.decode_single(deltas.float(), torch.cat(regions))
        boxes = box_convert(boxes / _extent(pixels), "xyxy", "cxcywh")
        return scores.unflatten(0, (-1, count)), boxes.unflatten(0, (-1, count))

    def look(self, pixels: Tensor) -> Pass:
        """A pass over unlabelled pictures, with the best proposals as its regions."""
        maps, pyramid, proposals, _ = self._propose(pixels)
        regions = [own[: self.shape.regions] for own in proposals]
        return Pass(maps, regions, *self.describe(pyramid, regions))

    def learn(self, pixels: Tensor, truths: list[Truth]) -> Pass:
        """A pass over labelled pictures, with Faster R-CNN's four losses."""
        maps, pyramid, proposals, (anchors, objectness, offsets) = self._propose(pixels)
        targets = [
            {"boxes": t.boxes[t.classes >= 0], "labels": t.classes[t.classes >= 0] + 1}
            for t in truths
        ]
        is_object, matched = self.rpn.assign_targets_to_anchors(anchors, targets)
        for own, marks, truth in zip(anchors, is_object, truths, strict=True):
            marks[(marks == 0) & _ignored(own, truth)] = -1
        wanted_offsets = self.rpn.box_coder.encode(matched, anchors)
        losses = self.rpn.compute_loss(objectness, offsets, is_object, wanted_offsets)
        usable = [own[~_ignored(own, t)] for own, t in zip(proposals, truths, strict=True)]
        regions, _, classes, wanted = self.roi_heads.select_training_samples(usable, targets)
        seen = Pass(maps, regions, *self.describe(pyramid, regions))
        if len(seen.vectors):
            losses += fastrcnn_loss(*self._predict(maps, seen.vectors, regions), classes, wanted)
        seen.losses = dict(
            zip(("objectness", "proposal box", "class", "box"), losses, strict=False)
        )
        return seen

    def describe(self, pyramid: dict[str, Tensor], regions: list[Tensor]) -> tuple[Tensor, Tensor]:
        """Each region pooled from the map that suits its size, and as a vector."""
        rois = torch.cat(
            [torch.cat([torch.full_like(own[:, :1], n), own], 1) for n, own in enumerate(regions)]
        )
        strides = self.shape.strides
        size = (rois[:, 3:] - rois[:, 1:3]).prod(dim=1).clamp(min=1).sqrt()
        suited = 16 * 2 ** torch.floor(torch.log2(size / self.shape.canonical_size) + 1e-6)
        suited = suited.clamp(strides[0], strides[-1])
        pooled = rois.new_zeros(rois.shape[0], self.backbone.out_channels, POOLED_SIDE, POOLED_SIDE)
        for stride in strides:
            chosen = torch.nonzero(suited == stride)[:, 0]
            own = roi_align(pyramid[str(stride)], rois[chosen], POOLED_SIDE, 1 / stride, 2)
            pooled = pooled.index_put((chosen,), own.float())
        return pooled, self.roi_heads.box_head(pooled)

    def _propose(
        self, pixels: Tensor
    ) -> tuple[
        dict[int, Tensor], dict[str, Tensor], list[Tensor], tuple[list[Tensor], Tensor, Tensor]
    ]:
        pictures = self.normalise(pixels)
        maps, pyramid = self.backbone(pictures)
        features, count = list(pyramid.values()), len(pixels)
        objectness, offsets = concat_box_prediction_layers(*self.rpn.head(features))
        sizes = [pictures.shape[-2:]] * count
        # The generator would take bf16 from the maps, which cannot count pixels.
        anchors = self.rpn.anchor_generator(
            ImageList(pictures, sizes), [f.float() for f in features]
        )
        proposals = []
        for own, scores, moves in zip(
            anchors,
            objectness.detach().view(count, -1),
            offsets.detach().view(count, -1, 4),
            strict=True,
        ):
            scores, best = scores.float().topk(self.shape.candidates)
            boxes = self.rpn.box_coder.decode_single(moves[best].float(), own[best])
            boxes = torch.minimum(boxes.clamp(min=0), _extent(pixels))
            # Near-empty boxes are what makes the regression loss infinite.
            boxes = torch.cat([boxes[:, :2], torch.maximum(boxes[:, 2:], boxes[:, :2] + 2)], dim=1)
            proposals.append(boxes[nms(boxes, scores.sigmoid(), PROPOSAL_IOU)])
        if not torch.compiler.is_exporting():
            proposals = [own[: self.shape.proposals] for own in proposals]
        return maps, pyramid, proposals, (anchors, objectness, offsets)

    def _predict(
        self, maps: dict[int, Tensor], vectors: Tensor, regions: list[Tensor]
    ) -> tuple[Tensor, Tensor]:
        logits, deltas = self.roi_heads.box_predictor(vectors)
        if self.context is None:
            return logits, deltas
        rows = zip(self.context(maps), regions, strict=True)
        added = torch.cat([row.expand(own.shape[0], -1) for row, own in rows])
        return logits + added[:, : logits.shape[1]], deltas + added[:, logits.shape[1] :]


def _extent(pixels: Tensor) -> Tensor:
    sides = [torch.full((), side, device=pixels.device) for side in pixels.shape[2:0:-1]]
    return torch.stack(sides * 2).float()


def _ignored(boxes: Tensor, truth: Truth) -> Tensor:
    """Boxes that fit an ignored one, or lie within it, as in a crowd, and fit no real object."""
    overlap = box_iou(boxes, truth.boxes)
    centres = (boxes[:, None, :2] + boxes[:, None, 2:]) / 2
    within = ((centres > truth.boxes[:, :2]) & (centres < truth.boxes[:, 2:])).all(dim=2)
    smaller = (
        (boxes[:, None, 2:] - boxes[:, None, :2]) < truth.boxes[:, 2:] - truth.boxes[:, :2]
    ).all(dim=2)
    doubtful = ((overlap > IGNORED_IOU) | (within & smaller))[:, truth.classes < 0].any(dim=1)
    return doubtful & ~(overlap[:, truth.classes >= 0] >= 0.5).any(dim=1)
