"""RoIAlign that is quick to train through on a CPU.

torchvision's backward pass runs on one core, channel by channel, and took a third of each step.
A pooled bin is a weighted sum of 16 of the map's vectors, which is what an embedding bag computes.
"""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from torchvision.ops import roi_align

POOLED_SIDE = 7
SAMPLES = 2  # Along each side of a pooled bin.


def pooled_regions(features: Tensor, rois: Tensor, stride: int, *, training: bool) -> Tensor:
    """(R, C, 7, 7) of `features` (B, C, H, W). Each of `rois` is a picture's number and a box."""
    if not (training and features.is_cpu):
        return roi_align(features, rois, POOLED_SIDE, 1 / stride, SAMPLES)
    channels, height, width = features.shape[1:]
    rows, row_weights = _neighbours(rois[:, 2::2] / stride, height)
    columns, column_weights = _neighbours(rois[:, 1::2] / stride, width)
    rows = (rows + height * rois[:, :1, None].long()) * width
    places = rows[:, :, None, :, None] + columns[:, None, :, None]
    weights = row_weights[:, :, None, :, None] * column_weights[:, None, :, None]
    bins = embedding_bag(
        places.flatten(3).flatten(0, 2),
        features.permute(0, 2, 3, 1).flatten(0, 2).float(),
        per_sample_weights=weights.flatten(3).flatten(0, 2),
        mode="sum",
    )
    return bins.view(len(rois), POOLED_SIDE, POOLED_SIDE, channels).permute(0, 3, 1, 2)


def _neighbours(spans: Tensor, length: int) -> tuple[Tensor, Tensor]:
    """Along one axis, what each bin of `spans` (R, 2) is made of: places and weights (R, 7, 4)."""
    count = POOLED_SIDE * SAMPLES
    start, end = spans.chunk(2, dim=1)
    points = start + (end - start).clamp(min=1) * (torch.arange(count) + 0.5) / count
    points = points.unflatten(1, (POOLED_SIDE, SAMPLES))
    share = ((points >= -1) & (points <= length)) / SAMPLES
    points = points.clamp(0, length - 1)
    places = torch.cat([points.floor(), points.ceil()], dim=2).long()
    return places, torch.cat([share * (1 - points.frac()), share * points.frac()], dim=2)
