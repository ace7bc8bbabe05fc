"""What moves before a fixed camera, from the median of its frames."""

from collections.abc import Sequence

import cv2
import numpy as np

from i2vcli.boxes import Array, box_scale
from i2vcli.datasets.footage import TargetFrame, spread

FRAMES = 25
CHANGE = 14  # Grey levels.
MOST_MOVING = 0.15  # Of the picture, in a usual frame. More means that the camera moves.
LEAST_PIXELS = 30


def foreground_boxes(frames: Sequence[TargetFrame]) -> list[Array]:
    """For each frame of one clip, (N, 4) in fractions. With a moving camera, there are none."""
    if not frames:
        return []
    greys = [cv2.pyrDown(cv2.cvtColor(frame.pixels(), cv2.COLOR_RGB2GRAY)) for frame in frames]
    background = np.median(spread(greys, FRAMES), axis=0).astype(np.uint8)
    masks = [cv2.absdiff(grey, background) > CHANGE for grey in greys]
    if np.median([mask.mean() for mask in masks]) > MOST_MOVING:
        return [np.zeros((0, 4))] * len(frames)
    return [_blobs(mask) / box_scale(background.shape[::-1]) for mask in masks]


def _blobs(mask: Array) -> Array:
    closed = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
    table = cv2.connectedComponentsWithStats(closed)[2][1:]
    table = table[table[:, cv2.CC_STAT_AREA] >= LEAST_PIXELS]
    return np.hstack([table[:, :2], table[:, :2] + table[:, 2:4]])
