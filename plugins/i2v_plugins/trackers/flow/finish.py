"""From tracklets to the graph's objects: a box for each frame, and no object twice."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from i2v_plugins.trackers.flow.ends import cut_sides
from i2v_plugins.trackers.flow.history import History
from i2v_plugins.trackers.flow.tracklets import Observation, Piece, Tracklet
from i2vcli.backends import (
    EVEN_SCORE,
    Array,
    CameraPath,
    Size,
    Track,
    centres,
    clipped,
    covered,
    interpolated,
    iou,
    moved,
    sides,
)

# The mean of a track's best three scores must reach this; fewer detections must be surer.
MIN_SCORE_BY_DETECTIONS = (0.98, 0.93, 0.9)
# With keyframes this far apart around it, a second in view gives an object just one detection.
SPARSE_S, MIN_SPARSE_SCORE = 1.2, 0.96
# What never moves must be found this many times in a row, on average. A false find comes and goes.
MIN_STILL_RUN = 6
BLIP, STILL_SPEED = 2, 0.3  # What stands still is found more often. In sizes a second.
SMALL = 0.08  # Of the picture.
# Across a longer gap the object counts as hidden, since a straight line would be a guess.
MAX_FILLED_GAP_S = 3.1
# Two tracks that overlap this much, on average, are one object.
DUPLICATE_IOU, DUPLICATE_COVER = 0.6, 0.8
MIN_IN_VIEW = 0.3
SIZE_REACH_S, SIZE_NEIGHBOURS = 1.0, 4  # A longer reach steadies boxes, and blurs a fall.
# What is parked has its usual box at most keyframes, and never leaves it or loses much height.
PARKED_OVERLAP, PARKED_HEIGHT = 0.85, 0.75
FLOW_AGREES = 0.4  # The IoU of flow's two paths. Below it, a straight line is the better guess.


def track_of(tracklet: Tracklet, labels: Sequence[str], history: History) -> Track | None:
    """None if it is too doubtful."""
    observations, size = tracklet.observations, history.size
    first, end = int(observations[0].before.frames[0]), int(observations[-1].after.frames[-1]) + 1
    times, camera = history.stretch(first, end)
    scores = [one.score for one in observations if not one.repeated] or [observations[0].score]
    missed_s = observations[0].seconds - times[0] + times[-1] - observations[-1].seconds
    least = MIN_SCORE_BY_DETECTIONS[min(len(scores), 3) - 1 if missed_s else -1]
    least = MIN_SPARSE_SCORE if len(scores) == 1 and np.ptp(times) > SPARSE_S else least
    if np.mean(sorted(scores)[-3:]) < least or np.mean(scores) < EVEN_SCORE:
        return None
    if _is_scenery(observations, size):
        return None
    boxes = clipped(_every_frame(observations, first, times, camera, size), *size).round(1)
    if not (shown := np.flatnonzero((boxes[:, 2:] > boxes[:, :2]).all(axis=1))).size:
        return None
    about = {"id": 0, "label": labels[tracklet.label], "score": round(np.mean(scores), 3)}
    return Track.from_frames(first + shown, boxes[shown], **about)


def _is_scenery(observations: list[Observation], size: Size) -> bool:
    """A false find stays put. It comes and goes, or it is small and never quite sure."""
    boxes, score = (
        np.array([one.box for one in observations]),
        np.mean([s.score for s in observations]),
    )
    travel = (np.ptp(centres(boxes), axis=0) / sides(boxes).mean(axis=0)).max()
    runs = 1 + sum(
        b.keyframe > a.keyframe + 1 and not b.repeated for a, b in pairwise(observations)
    )
    flickers = score <= MIN_SCORE_BY_DETECTIONS[0] and 2 < runs > len(boxes) / MIN_STILL_RUN
    is_blip = len(boxes) <= BLIP and all(map(_stands, observations))
    is_faint = is_blip or score < MIN_SCORE_BY_DETECTIONS[1]
    is_faint &= (sides(boxes) < SMALL * max(size)).all()
    return bool((flickers and travel < 1) or (is_faint and travel < 0.5))


def _stands(one: Observation) -> bool:
    speed = np.linalg.norm(one.velocity) / sides(one.box).prod() ** 0.5
    return bool(one.flow_trust > 0.5 and speed < STILL_SPEED)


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


def _every_frame(
    observations: list[Observation], first: int, times: Array, camera: CameraPath, size: Size
) -> Array:
    """(len(times), 4), with NaN where it is hidden or not there."""
    boxes, steady = np.full((len(times), 4), np.nan), _steadied(observations, size)
    parked = _parked(observations, first, camera.poses(0, len(times)))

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
    observations: list[Observation], first: int, poses: tuple[Array, Array]
) -> Array | None:
    """Its box in each frame, if it is only ever covered in part. That would pass for motion."""
    frames, found = _observed(observations)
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


def is_duplicate(tracklet: Tracklet, others: Sequence[Tracklet]) -> bool:
    """Whether it is a stronger one over again, a part of one, or a box astride two."""
    frames, boxes = _observed(tracklet.observations)
    within = np.zeros(len(frames))
    for other in others:
        theirs = other.observations
        if (
            theirs[0].frame > frames[-1]
            or theirs[-1].frame < frames[0]
            or other.weight < tracklet.weight
        ):
            continue
        low, high = (bisect_left(theirs, at, key=lambda one: one.frame) for at in frames[[0, -1]])
        beside = interpolated(frames, *_observed(theirs[max(low - 1, 0) : high + 1]))
        is_there = (frames >= theirs[0].frame) & (frames <= theirs[-1].frame)
        is_kin = tracklet.label == other.label
        within += covered(boxes, beside) * is_there * is_kin
        if (iou(boxes, beside) * is_there).mean() > (DUPLICATE_IOU if is_kin else DUPLICATE_COVER):
            return True
    return bool(within.clip(max=1).mean() > DUPLICATE_COVER)


def _observed(observations: Sequence[Observation]) -> tuple[Array, Array]:
    return np.array([one.frame for one in observations]), np.array(
        [one.box for one in observations]
    )
