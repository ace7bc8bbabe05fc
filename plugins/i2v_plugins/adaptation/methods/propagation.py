"""Spatial-temporal message propagation (Wen, Chen and Wu). Equation numbers are theirs."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torchvision.ops import box_iou

from i2vcli.boxes import Array


def adjacency(boxes: Tensor, frames: Tensor, spatial: float, temporal: float) -> Tensor:
    """Equations 4 and 5: IoUs (N, N) above a threshold, which differs within and across frames."""
    overlap = box_iou(boxes, boxes)
    threshold = torch.where(frames[:, None] == frames, spatial, temporal)
    return torch.where(overlap > threshold, overlap, 0).fill_diagonal_(1)


def propagate(features: Tensor, adjacency: Tensor) -> Tensor:
    """Equation 8: D^-1/2 A D^-1/2 F, for features (N, ...) of any shape."""
    scale = adjacency.sum(dim=1).rsqrt()  # Self-loops keep every degree positive.
    mixing = (scale[:, None] * adjacency * scale).to(features.dtype)
    return (mixing @ features.flatten(1)).view_as(features)


def mean_flow(boxes: Array, flow: Array) -> Array:
    """Equation 6: the mean of the field (H, W, 2) in each box (N, 4). All are in fractions."""
    height, width = flow.shape[:2]
    pixels = boxes * [width, height, width, height]
    x1, y1 = np.floor(pixels[:, :2]).clip(0, [width - 1, height - 1]).astype(int).T
    x2, y2 = np.ceil(pixels[:, 2:]).clip(np.c_[x1, y1] + 1, [width, height]).astype(int).T
    sums = cv2.integral(flow.astype(np.float32))
    total = sums[y2, x2] - sums[y1, x2] - sums[y2, x1] + sums[y1, x1]
    return total / ((x2 - x1) * (y2 - y1))[:, None]
