"""From an object's observations to a box for each frame."""

from itertools import pairwise

import numpy as np

from i2v_plugins.trackers.flow.ends import cut_sides
from i2v_plugins.trackers.flow.tracklets import Observation, Piece, frames_and_boxes
from i2vcli.backends import (
    Array,
    CameraPath,
    Size,
    centres,
    covered,
    interpolated,
    iou,
    moved,
    sides,
)

# Across a longer gap the object counts as hidden, since a straight line would be a guess.
MAX_FILLED_GAP_S = 3.1
MIN_IN_VIEW = 0.3
SIZE_REACH_S, SIZE_NEIGHBOURS = 1.0, 4  # A longer reach steadies boxes, and blurs a fall.
# What is parked has its usual box at most keyframes, and never leaves it or loses much height.
PARKED_OVERLAP, PARKED_HEIGHT = 0.85, 0.75
FLOW_AGREES = 0.4  # The IoU of flow's two paths. Below it, a straight line is the better guess.


def _steadied(observations: list[Observation], size: Size) -> Array:
    """Their boxes, with sides that change slowly. One whose feet are hidden gets its whole size."""
    boxes = np.array([one.box for one in observations])
    seconds, trust = np.array([(one.seconds, one.visible * one.score**4) for one in observations]).T
    near = np.arange(len(boxes))[:, None] + np.arange(-SIZE_NEIGHBOURS, SIZE_NEIGHBOURS + 1)
    is_real, near = (near >= 0) & (near < len(boxes)), near.clip(0, len(boxes) - 1)
    elapsed_s, is_cut = (seconds[near] - seconds[:, None])[..., None], cut_sides(boxes, size)
    weights = np.exp(-0.5 * (elapsed_s / SIZE_REACH_S) ** 2) * (trust[near] * is_real)[..., None]
    weights = weights * ~is_cut[near] + 1e-9

    def mean(values: Array) -> Array:
        return (weights * values).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)

    logs, centred_s = np.log(sides(boxes))[near], elapsed_s - mean(elapsed_s)
    growth = mean(centred_s * logs) / (mean(centred_s**2) + 0.02)
    steady = np.where(is_cut, sides(boxes), np.exp(mean(logs) - growth * mean(elapsed_s))[:, 0])
    corners = np.c_[centres(boxes)[:, 0] - steady[:, 0] / 2, boxes[:, 1]]
    return _widened(
        np.hstack([corners, corners + steady]), observations, is_cut[:, 0] | is_cut[:, 1]
    )


def _widened(boxes: Array, observations: list[Observation], is_cut: Array) -> Array:
    """Beside someone nearer, only a sliver is found. It goes on behind them, as wide as usual."""
    found = np.array([one.box for one in observations])
    visible, free_side = np.array([(one.visible, one.free_side) for one in observations]).T
    aspect = np.average(np.log(np.divide(*sides(found).T)), weights=visible**4 * ~is_cut + 1e-9)
    widths, heights = sides(boxes).T
    hidden = (1 - visible) * ~is_cut
    widths = widths + hidden * (np.exp(aspect) * heights - widths).clip(0)
    middles = centres(boxes)[:, 0] - free_side * hidden * (widths - sides(found)[:, 0]).clip(0) / 2
    return np.c_[middles - widths / 2, boxes[:, 1], middles + widths / 2, boxes[:, 3]]


def every_frame(
    observations: list[Observation], first: int, times: Array, camera: CameraPath, size: Size
) -> Array:
    """(len(times), 4), with NaN where it is hidden or not there."""
    boxes, steady = np.full((len(times), 4), np.nan), _steadied(observations, size)
    parked = _parked(observations, first, camera.poses(0, len(times)), size)

    def along(piece: Piece, index: int) -> tuple[Array, Array]:
        frames = np.arange(piece.frames[0], piece.frames[-1] + 1) - first
        path = piece.boxes + steady[index] - observations[index].box
        return frames, interpolated(times[frames], times[piece.frames - first], path)

    def in_view(path: Array) -> Array:
        return covered(path, np.array([0, 0, *size])) >= MIN_IN_VIEW

    def trail(piece: Piece, index: int) -> None:
        """It came or went somewhere between two keyframes: halfway, or at the edge."""
        frames, path = along(piece, index)
        distance = np.abs(frames + first - observations[index].frame)
        kept = (in_view(path) & (distance <= distance.max() / 2)) | (distance == 0)
        boxes[frames[kept]] = path[kept]

    trail(observations[0].before, 0)
    trail(observations[-1].after, -1)
    for index, (one, other) in enumerate(pairwise(observations)):
        start, end = one.frame - first, other.frame - first + 1
        ends, is_adjacent = steady[index : index + 2], other.keyframe == one.keyframe + 1
        if is_adjacent and iou(one.after.boxes, other.before.boxes).mean() > FLOW_AGREES:
            # Each path is exact at its own keyframe and drifts from there.
            share = np.linspace(0, 1, end - start)[:, None]
            onward, back = along(one.after, index)[1], along(other.before, index + 1)[1]
            boxes[start:end] = onward * (1 - share) + back * share
        elif not (is_adjacent or (in_view(one.after.boxes[-1]) and in_view(other.before.boxes[0]))):
            trail(one.after, index)
            trail(other.before, index + 1)
        elif is_adjacent or other.repeated or other.seconds - one.seconds <= MAX_FILLED_GAP_S:
            boxes[start:end] = _straight(ends, times[start:end], *camera.poses(start, end))
        else:
            boxes[[start, end - 1]] = ends
    return boxes if parked is None else np.where(np.isnan(boxes), np.nan, parked)


def _parked(
    observations: list[Observation], first: int, poses: tuple[Array, Array], size: Size
) -> Array | None:
    """Its box in each frame, if it is only ever covered in part. That would pass for motion."""
    frames, found = frames_and_boxes(observations)
    if cut_sides(found, size).any():  # It may be leaving.
        return None
    rotation, shift = (pose[frames - first] for pose in poses)
    found = moved(found, 1 / rotation, -shift / rotation)
    usual = np.median(found, axis=0)
    is_tall = sides(found)[:, 1] > PARKED_HEIGHT * sides(usual)[1]
    stays = is_tall & (covered(found, usual) > PARKED_OVERLAP)
    is_whole = iou(found, usual) > PARKED_OVERLAP
    is_parked = stays.all() and 0.5 < is_whole.mean() < 1
    return moved(usual, *poses) if is_parked else None


def _straight(ends: Array, times: Array, rotation: Array, translation: Array) -> Array:
    """A line between two boxes: on the ground or in the picture, whichever way is shorter."""
    on_ground = moved(ends, 1 / rotation[[0, -1]], (-translation / rotation)[[0, -1]])
    if np.ptp(on_ground, axis=0).sum() < np.ptp(ends, axis=0).sum():
        return moved(interpolated(times, times[[0, -1]], on_ground), rotation, translation)
    return interpolated(times, times[[0, -1]], ends)
