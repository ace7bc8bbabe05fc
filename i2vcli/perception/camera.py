"""The background's motion, from points that lie on no object."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from i2vcli.backends import Sample
from i2vcli.boxes import Array, box_scale
from i2vcli.graph.camera import PARALLAX_GRID, STILL, Similarity
from i2vcli.video.flow import follow_points
from i2vcli.video.frame import Size

# With fewer agreeing points than this, saying that the camera stood is the safer guess.
MIN_BACKGROUND_POINTS = 8
# Below this many pixels, motion is noise that would add up to a drift.
STILL_PIXELS, STILL_OVER_SEGMENT = 0.06, 0.12
FEW_SAMPLES = 3
NEAREST_POINTS = 5
LEAST_PARALLAX = 0.004  # Of the picture, in a second.


def corners(grey: Array, without_boxes: Array, count: int = 80) -> Array:
    """Points (N, 2) that are easy to follow, spread over the picture outside the boxes."""
    half = grey[::2, ::2]
    mask = np.full(half.shape, 255, np.uint8)
    for x1, y1, x2, y2 in (without_boxes / 2 + [-3, -3, 4, 4]).clip(0).astype(int):
        mask[y1:y2, x1:x2] = 0
    found = cv2.goodFeaturesToTrack(half, count, 0.005, max(half.shape) / 20, mask=mask)
    return np.zeros((0, 2)) if found is None else found.reshape(-1, 2) * 2


def background_motion(points: Array, found: Array) -> Similarity:
    """From where its points were, and where they are now."""
    if len(points) >= MIN_BACKGROUND_POINTS:
        matrix, agree = cv2.estimateAffinePartial2D(points, found, ransacReprojThreshold=1.5)
        if matrix is not None and agree.sum() >= max(MIN_BACKGROUND_POINTS, len(points) / 5):
            rotation, translation = complex(*matrix[:, 0]), complex(*matrix[:, 2])
            moved = np.median(np.linalg.norm(found - points, axis=1)) > STILL_PIXELS
            if moved and abs(rotation - 1) < 0.3:
                return Similarity(rotation, translation)
    return Similarity(1, 0)


class CameraMotion(NamedTuple):
    by_sample: list[Similarity]  # From each to the next, in their pixels.
    by_frame: Array  # Into each new frame, as in a graph.
    parallax: Array | None  # (rows, columns, 2), as in a graph.


def camera_motion(samples: list[Sample], boxes: Array, size: Size) -> CameraMotion:
    """`boxes` are the objects at the first sample: a large one must not pass for background."""
    if len(samples) == 1:
        return CameraMotion([], np.array([STILL]), None)
    grey_size = samples[0].grey.shape[::-1]
    scale = np.divide(grey_size, size)
    boxes = boxes * box_scale(scale)
    points = corners(samples[0].grey, boxes)
    first, last = samples[0], samples[-1]
    if len(samples) > FEW_SAMPLES and _stood(first.grey, last.grey, points):
        still = np.tile(STILL, (last.index - first.index, 1))
        return CameraMotion([Similarity(1, 0)] * (len(samples) - 1), still, None)
    plenty, motions, rows, slips = len(points) * 0.6, [], [], []
    for before, after in pairwise(samples):
        if len(points) < plenty:  # A fast pan has taken them out of view.
            points = corners(before.grey, boxes)
        found, ok = follow_points(before.grey, after.grey, points, points)
        motions.append(motion := background_motion(points[ok], found[ok]))
        frames = after.index - before.index  # They share the motion equally.
        move = motion.drift(np.divide(grey_size, 2)) / frames / scale
        turn = complex(motion.rotation) ** (1 / frames)
        rows.append(np.tile([*move, abs(turn), np.angle(turn)], (frames, 1)))
        if motion != (1, 0):
            slip = (found - points - motion.drift(points)) / frames / scale
            slips.append(_by_cell(found[ok] / grey_size, slip[ok]))
        points = found[ok]
    parallax = np.median(slips, axis=0) if len(slips) > len(motions) / 2 else np.zeros(1)
    each_second = (last.index - first.index) / max(last.seconds - first.seconds, 1e-3)
    matters = np.abs(parallax).max() * each_second > LEAST_PARALLAX * max(size)
    return CameraMotion(motions, np.concatenate(rows), parallax if matters else None)


def _stood(before: Array, after: Array, points: Array) -> bool:
    """Most cameras are fixed, and one step of flow across a whole segment shows it."""
    found, ok = follow_points(before, after, points, points, levels=2)
    stayed = ok & (np.linalg.norm(found - points, axis=1) <= STILL_OVER_SEGMENT)
    return bool(stayed.sum() > max(len(points) / 2, MIN_BACKGROUND_POINTS))


def _by_cell(places: Array, slips: Array) -> Array:
    """The median of the nearest points. On level ground, those of one row are equally far."""
    rows, columns = PARALLAX_GRID
    cells = np.stack(
        np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows), -1
    )
    apart = np.linalg.norm((cells[..., None, :] - places) * [1, 1.5], axis=-1)
    return np.median(slips[np.argsort(apart, axis=-1)[..., :NEAREST_POINTS]], axis=2)
