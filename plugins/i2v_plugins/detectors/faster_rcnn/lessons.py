"""What each anchor and region is taught.

torchvision works this out picture by picture, and waits for the GPU some thirty times on each.
Here a batch is one set of tensors whose shapes do not depend on their values.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_iou

IGNORED, BACKGROUND = -1, 0  # Objects follow, from 1.
IGNORED_IOU = 0.3  # What overlaps an ignored box this much is not taught as background.


@dataclass
class Truth:
    """Of a batch. Pictures with fewer boxes are filled up with empty ones."""

    boxes: Tensor  # (B, M, 4)
    classes: Tensor  # (B, M), from 0; -1 marks a box to ignore.


@dataclass(frozen=True)
class Curriculum:
    background_iou: float  # Below it, a box is background.
    object_iou: float
    object_share: float  # Of the boxes that are drawn, at most.
    takes_best: bool  # Whether an object's best box is taught as it, however badly it fits.


ANCHORS, REGIONS = Curriculum(0.3, 0.7, 0.5, True), Curriculum(0.5, 0.5, 0.25, False)


@dataclass
class Lessons:
    chosen: Tensor  # (B, K): which of the candidates.
    boxes: Tensor  # (B, K, 4)
    classes: Tensor  # (B, K). Where too few can be taught, the rest are IGNORED.
    wanted: Tensor  # (B, K, 4): the object's box, or else the box itself.

    def mean(self, losses: Tensor) -> Tensor:
        taught = self.classes.flatten() != IGNORED
        return (losses * taught).sum() / taught.sum().clamp(min=1)

    def box_loss(self, deltas: Tensor, coder: Any) -> Tensor:
        """`deltas` (B × K, 4) are in the terms of torchvision's box `coder`."""
        wanted = coder.encode_single(self.wanted.flatten(0, 1), self.boxes.flatten(0, 1))
        errors = functional.smooth_l1_loss(deltas.float(), wanted, reduction="none", beta=1 / 9)
        return self.mean(errors.sum(dim=1) * (self.classes.flatten() > BACKGROUND))


def rows(values: Tensor, indices: Tensor) -> Tensor:
    """For each picture, its `values` (B, N, ...) at its `indices` (B, K)."""
    return values[torch.arange(len(values), device=values.device)[:, None], indices]


def draw_lessons(boxes: Tensor, truth: Truth, curriculum: Curriculum, count: int) -> Lessons:
    """`count` of each picture's candidate `boxes` (B, N, 4), at random."""
    overlap = box_iou(boxes, truth.boxes).nan_to_num()
    real = overlap * (truth.classes >= 0)[:, None]
    fit, nearest = real.max(dim=2)
    is_object = fit >= curriculum.object_iou
    if curriculum.takes_best:
        is_object |= ((real == real.amax(dim=1, keepdim=True)) & (real > 0)).any(dim=2)
    doubtful = (overlap > IGNORED_IOU) | _within(boxes, truth.boxes)
    doubtful = (doubtful & (truth.classes < 0)[:, None]).any(dim=2)
    is_empty = boxes[..., 2] <= boxes[..., 0]
    is_background = (fit < curriculum.background_iou) & ~(is_object | doubtful | is_empty)
    luck = 1 + torch.rand_like(fit)
    least = (luck * is_object).topk(int(count * curriculum.object_share)).values[:, -1:]
    rank, chosen = (3 * (is_object & (luck >= least)) + luck * is_background).topk(count)
    nearest, is_object = rows(nearest, chosen), rank == 3
    classes = torch.where(is_object, rows(truth.classes, nearest) + 1, (rank > 0).long() - 1)
    boxes = rows(boxes, chosen)
    boxes = torch.cat([boxes[..., :2], boxes[..., 2:].maximum(boxes[..., :2] + 1)], dim=2)
    wanted = torch.where(is_object[..., None], rows(truth.boxes, nearest), boxes)
    return Lessons(chosen, boxes, classes, wanted)


def _within(boxes: Tensor, others: Tensor) -> Tensor:
    """(B, N, M): smaller, and with its centre inside, as one person of a crowd is."""
    low, high = boxes[:, :, None].chunk(2, dim=3)
    other_low, other_high = others[:, None].chunk(2, dim=3)
    centres = (low + high) / 2
    inside = (centres > other_low) & (centres < other_high)
    return (inside & (high - low < other_high - other_low)).all(dim=3)
