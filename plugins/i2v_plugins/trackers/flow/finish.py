"""From linked tracklets to the graph's objects: a box for each frame, and no object twice."""

from collections.abc import Sequence

import numpy as np

from i2v_plugins.trackers.flow.tracklets import Piece, Tracklet
from i2vcli.backends import (
    EVEN_SCORE,
    Array,
    CameraPath,
    Size,
    Track,
    clipped,
    covered,
    interpolated,
    iou,
    moved,
)

# The mean of a track's best three scores must reach this; fewer detections must be surer.
MIN_SCORE_BY_DETECTIONS = (0.98, 0.93, 0.9)
# With keyframes this far apart around it, a second in view gives an object just one detection.
SPARSE_S, MIN_SPARSE_SCORE = 1.2, 0.96
# Across a longer gap the object counts as hidden, since a straight line would be a guess.
MAX_FILLED_GAP_S = 2.1
# Two tracks that overlap this much, on average, are one object.
DUPLICATE_IOU, DUPLICATE_COVER = 0.6, 0.85
MIN_IN_VIEW = 0.3


def finish(
    tracklets: list[Tracklet], labels: Sequence[str], times: Array, camera: CameraPath, size: Size
) -> list[Track]:
    tracks = []
    for tracklet in sorted(tracklets, key=lambda tracklet: -sum(tracklet.scores)):
        sure = np.mean(sorted(tracklet.scores)[-3:]) >= _least_score(tracklet, times)
        if sure and np.mean(tracklet.scores) >= EVEN_SCORE:
            frames, boxes = _every_frame(tracklet, times, camera, size)
            score = round(float(np.mean(tracklet.scores)), 3)
            label = labels[tracklet.label]
            tracks.append(Track.from_frames(frames, boxes, id=0, label=label, score=score))
    return _without_duplicates(tracks)


def _least_score(tracklet: Tracklet, times: Array) -> float:
    missed_at = np.concatenate([tracklet.lead_in.frames, tracklet.lead_out.frames])
    if not len(missed_at):  # As in a still, or a very short shot: it was found in every keyframe.
        return MIN_SCORE_BY_DETECTIONS[-1]
    if len(tracklet.scores) == 1 and np.ptp(times[missed_at]) > SPARSE_S:
        return MIN_SPARSE_SCORE
    return MIN_SCORE_BY_DETECTIONS[min(len(tracklet.scores), 3) - 1]


def _near_half(lead: Piece, frame: int, size: Size) -> Piece:
    """The object came or went somewhere between two keyframes: halfway, or at the edge."""
    distance = np.abs(lead.frames - frame)
    in_view = covered(lead.boxes, np.array([0, 0, *size])) >= MIN_IN_VIEW
    kept = in_view & (distance <= distance.max(initial=0) / 2)
    return Piece(lead.frames[kept], lead.boxes[kept])


def _every_frame(
    tracklet: Tracklet, times: Array, camera: CameraPath, size: Size
) -> tuple[Array, Array]:
    path = tracklet.path()
    lead_in = _near_half(tracklet.lead_in, path.frames[0], size)
    lead_out = _near_half(tracklet.lead_out, path.frames[-1], size)
    known = np.concatenate([lead_in.frames, path.frames, lead_out.frames])
    known_boxes = np.concatenate([lead_in.boxes, path.boxes, lead_out.boxes])
    frames = np.arange(known[0], known[-1] + 1)
    boxes = interpolated(times[frames], times[known], known_boxes)
    for gap in np.flatnonzero((np.diff(times[known]) > 0.25) & (np.diff(known) > 1)):
        start, end = known[gap], known[gap + 1] + 1
        if times[end - 1] - times[start] > MAX_FILLED_GAP_S:
            boxes[start + 1 - known[0] : end - 1 - known[0]] = np.nan
            continue
        rotation, translation = camera.poses(
            start, end
        )  # Straight on the ground, if that is the shorter way.
        ends = moved(
            known_boxes[gap : gap + 2], 1 / rotation[[0, -1]], (-translation / rotation)[[0, -1]]
        )
        if np.ptp(ends, axis=0).sum() < np.ptp(known_boxes[gap : gap + 2], axis=0).sum():
            line = interpolated(times[start:end], times[[start, end - 1]], ends)
            boxes[start - known[0] : end - known[0]] = moved(line, rotation, translation)
    boxes = clipped(boxes, *size).round(1)
    shown = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    return frames[shown], boxes[shown]


def _without_duplicates(strongest_first: list[Track]) -> list[Track]:
    spans = np.array([track.frames for track in strongest_first]).reshape(-1, 2)
    kept = np.ones(len(spans), bool)
    for index, track in enumerate(strongest_first):
        start, end = track.frames
        shared = np.minimum(spans[:index, 1], end) - np.maximum(spans[:index, 0], start)
        for stronger in np.flatnonzero(kept[:index] & (shared > (end - start) / 2)):
            other = strongest_first[stronger]
            mine, theirs = track.boxes[track.visible], other.boxes_in(start, end)[track.visible]
            same = np.nan_to_num(iou(mine, theirs)).mean() > DUPLICATE_IOU
            part = np.nan_to_num(covered(mine, theirs)).mean() > DUPLICATE_COVER
            if (same or part) and track.label == other.label:
                kept[index] = False
                break
    return [track for track, keep in zip(strongest_first, kept, strict=True) if keep]
