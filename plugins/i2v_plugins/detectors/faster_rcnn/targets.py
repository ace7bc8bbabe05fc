"""Labels anchors and regions, and samples those that a step trains on.

torchvision works this out picture by picture, and waits for the GPU some thirty times on each.
Here a batch is one set of tensors whose shapes do not depend on their values.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.models.detection._utils import BoxCoder
from torchvision.ops import box_iou

IGNORED, BACKGROUND = -1, 0  # Objects follow, from 1.
IGNORED_IOU = 0.3  # What overlaps an ignored box this much is not labelled as background.


@dataclass
class Truth:
    """Of a batch. Pictures with fewer boxes are filled up with empty ones."""

    boxes: Tensor  # (B, M, 4)
    classes: Tensor  # (B, M), from 0; -1 marks a box to ignore.


@dataclass(frozen=True)
class MatcherConfig:
    background_iou: float  # Below it, a box is background.
    object_iou: float
    positive_fraction: float  # Of the boxes that are drawn, at most.
    allow_low_quality_matches: (
        bool  # Whether an object's best box is matched to it, however badly it fits.
    )


ANCHORS, REGIONS = MatcherConfig(0.3, 0.7, 0.5, True), MatcherConfig(0.5, 0.5, 0.25, False)


@dataclass
class SampledTargets:
    chosen: Tensor  # (B, K): which of the candidates.
    boxes: Tensor  # (B, K, 4)
    classes: Tensor  # (B, K). Where too few can be sampled, the rest are IGNORED.
    wanted: Tensor  # (B, K, 4): the object's box, or else the box itself.

    def mean(self, losses: Tensor) -> Tensor:
        sampled = self.classes.flatten() != IGNORED
        return (losses * sampled).sum() / sampled.sum().clamp(min=1)

    def box_loss(self, deltas: Tensor, coder: BoxCoder) -> Tensor:
        """`deltas` (B × K, 4) are in the terms of torchvision's box `coder`."""
        wanted = coder.encode_single(self.wanted.flatten(0, 1), self.boxes.flatten(0, 1))
        errors = functional.smooth_l1_loss(deltas.float(), wanted, reduction="none", beta=1 / 9)
        return self.mean(errors.sum(dim=1) * (self.classes.flatten() > BACKGROUND))


def rows(values: Tensor, indices: Tensor) -> Tensor:
    """For each picture, its `values` (B, N, ...) at its `indices` (B, K)."""
    return values[torch.arange(len(values), device=values.device)[:, None], indices]


def label_and_sample(
    boxes: Tensor, truth: Truth, config: MatcherConfig, count: int
) -> SampledTargets:
    """`count` of each picture's candidate `boxes` (B, N, 4), at random."""
    overlap = box_iou(boxes, truth.boxes).nan_to_num()
    real = overlap * (truth.classes >= 0)[:, None]
    fit, nearest = real.max(dim=2)
    is_object = fit >= config.object_iou
    if config.allow_low_quality_matches:
        is_object |= ((real == real.amax(dim=1, keepdim=True)) & (real > 0)).any(dim=2)
    doubtful = (overlap > IGNORED_IOU) | _within(boxes, truth.boxes)
    doubtful = (doubtful & (truth.classes < 0)[:, None]).any(dim=2)
    is_empty = boxes[..., 2] <= boxes[..., 0]
    is_background = (fit < config.background_iou) & ~(is_object | doubtful | is_empty)
    priority = 1 + torch.rand_like(fit)
    least = (priority * is_object).topk(int(count * config.positive_fraction)).values[:, -1:]
    rank, chosen = (3 * (is_object & (priority >= least)) + priority * is_background).topk(count)
    nearest, is_object = rows(nearest, chosen), rank == 3
    classes = torch.where(is_object, rows(truth.classes, nearest) + 1, (rank > 0).long() - 1)
    boxes = rows(boxes, chosen)
    boxes = torch.cat([boxes[..., :2], boxes[..., 2:].maximum(boxes[..., :2] + 1)], dim=2)
    wanted = torch.where(is_object[..., None], rows(truth.boxes, nearest), boxes)
    return SampledTargets(chosen, boxes, classes, wanted)


def _within(boxes: Tensor, others: Tensor) -> Tensor:
    """(B, N, M): smaller, and with its centre inside, as one person of a crowd is."""
    low, high = boxes[:, :, None].chunk(2, dim=3)
    other_low, other_high = others[:, None].chunk(2, dim=3)
    centres = (low + high) / 2
    inside = (centres > other_low) & (centres < other_high)
    return (inside & (high - low < other_high - other_low)).all(dim=3)
