"""From tracklets to the graph's objects: none that is doubtful, and none twice."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from i2v_plugins.trackers.flow.history import History
from i2v_plugins.trackers.flow.paths import every_frame
from i2v_plugins.trackers.flow.tracklets import Observation, Tracklet, frames_and_boxes
from i2vcli.backends import (
    EVEN_SCORE,
    Size,
    Track,
    centres,
    clipped,
    covered,
    interpolated,
    iou,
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
# Two tracks that overlap this much, on average, are one object.
DUPLICATE_IOU, DUPLICATE_COVER = 0.6, 0.8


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
    boxes = clipped(every_frame(observations, first, times, camera, size), *size).round(1)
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


def is_duplicate(tracklet: Tracklet, others: Sequence[Tracklet]) -> bool:
    """Whether it is a stronger one over again, a part of one, or a box astride two."""
    frames, boxes = frames_and_boxes(tracklet.observations)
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
        beside = interpolated(frames, *frames_and_boxes(theirs[max(low - 1, 0) : high + 1]))
        is_there = (frames >= theirs[0].frame) & (frames <= theirs[-1].frame)
        is_kin = tracklet.label == other.label
        within += covered(boxes, beside) * is_there * is_kin
        if (iou(boxes, beside) * is_there).mean() > (DUPLICATE_IOU if is_kin else DUPLICATE_COVER):
            return True
    return bool(within.clip(max=1).mean() > DUPLICATE_COVER)
