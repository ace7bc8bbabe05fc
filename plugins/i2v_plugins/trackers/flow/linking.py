"""Joins tracklets across occlusions and missed detections, with hindsight."""

from dataclasses import dataclass

import numpy as np

from i2v_plugins.trackers.flow.tracklets import Piece, Tracklet
from i2vcli.backends import Array, CameraPath, centres, greedy_pairs, iou, sides

MAX_GAP_S = 4.0
# Joined in rounds of growing gaps, so that a long jump is judged on well-known speeds.
ROUNDS_S = (0.6, 1.6, MAX_GAP_S)
VELOCITY_OVER_S = 1.2
# How far from its expected place an object may turn up, in its sizes: at once, and each second.
SLACK, SLACK_PER_S = 0.25, 0.35
SIZE_SLACK = 0.35
APPEARANCE_WEIGHT, USUAL_SIMILARITY = 8.0, 0.8
OTHER_CLASS_COST, GAP_COST_PER_S = 1.5, 0.15
FOLLOWED_COST = 0.5
MAX_COST = 2.2
# With no other of its class about, a newcomer is likelier the same object, whatever its embedding.
LONE_ALLOWANCE = 4.0


@dataclass
class _End:
    frame: int
    box: Array
    velocity: Array | None  # Of the centre, in pixels a second against the background.


def _end(path: Piece, last: bool, times: Array, camera: CameraPath) -> _End:
    frames, boxes = (path.frames[::-1], path.boxes[::-1]) if last else (path.frames, path.boxes)
    far = np.count_nonzero(np.abs(times[frames] - times[frames[0]]) <= VELOCITY_OVER_S) - 1
    velocity = None
    if far:
        move = centres(boxes[0]) - centres(camera.warp(boxes[far], frames[far], frames[0]))
        velocity = move / (times[frames[0]] - times[frames[far]])
    return _End(int(frames[0]), boxes[0], velocity)


def _motion_cost(tail: _End, head: _End, gap_s: float, camera: CameraPath) -> float:
    """The lesser of two stories: it kept its course on the ground, or the camera followed it."""
    carried = camera.warp(tail.box, tail.frame, head.frame)
    known = [end.velocity for end in (tail, head) if end.velocity is not None]
    cost = _jump_cost(carried, head.box, known, gap_s)
    if not iou(carried, tail.box):
        cost = min(cost, _jump_cost(tail.box, head.box, [np.zeros(2)], gap_s) + FOLLOWED_COST)
    return cost


def _jump_cost(box: Array, next_box: Array, known: list[Array], gap_s: float) -> float:
    move = centres(next_box) - centres(box)
    size = np.sqrt(np.prod(sides(box) + sides(next_box)) / 4)
    misses = [np.linalg.norm(move - velocity * gap_s) for velocity in known or [np.zeros(2)]]
    slack = SLACK + SLACK_PER_S * gap_s * (1 if known else 2)
    miss = (min(misses) + np.mean(misses)) / 2 / size / slack
    wider, taller = np.abs(np.log(sides(next_box) / sides(box)))
    # Height is the steadier side, except where an edge or an occluder cuts it.
    growth = min(taller, wider + SIZE_SLACK) / (SIZE_SLACK * (1 + gap_s / 3))
    return float(miss**2 + growth**2) + GAP_COST_PER_S * gap_s


def link(tracklets: list[Tracklet], times: Array, camera: CameraPath) -> list[Tracklet]:
    """`tracklets` are in the order of their first frames, and so is the result."""
    for max_gap_s in ROUNDS_S:
        tracklets = _link_once(tracklets, times, camera, max_gap_s)
    return tracklets


def _link_once(
    tracklets: list[Tracklet], times: Array, camera: CameraPath, max_gap_s: float
) -> list[Tracklet]:
    if not tracklets:
        return []
    paths = [tracklet.path() for tracklet in tracklets]
    heads = [_end(path, False, times, camera) for path in paths]
    head_times = times[[head.frame for head in heads]]
    embeddings = np.array([tracklet.embedding for tracklet in tracklets])
    labels = [tracklet.label for tracklet in tracklets]
    tail_times = times[[path.frames[-1] for path in paths]]
    same_label = {label: np.equal(labels, label) for label in set(labels)}
    candidates = []
    for earlier, path in enumerate(paths):
        tail = _end(path, True, times, camera)
        tail_s = times[tail.frame]
        first, last = np.searchsorted(head_times, [tail_s, tail_s + max_gap_s], side="right")
        about = same_label[labels[earlier]] & (head_times <= tail_s) & (tail_times >= tail_s - 1)
        allowance = LONE_ALLOWANCE / np.count_nonzero(about) ** 1.5
        appearance_costs = APPEARANCE_WEIGHT * (
            USUAL_SIMILARITY - embeddings[first:last] @ embeddings[earlier]
        )
        for later, cost in enumerate(appearance_costs.tolist(), start=first):
            cost += OTHER_CLASS_COST * (labels[earlier] != labels[later]) - allowance
            if cost < MAX_COST:
                cost += _motion_cost(tail, heads[later], head_times[later] - tail_s, camera)
                if cost < MAX_COST:
                    candidates.append((cost, earlier, later))
    costs, earliers, laters = zip(*candidates, strict=True) if candidates else ((), (), ())
    successor = greedy_pairs(earliers, laters, costs)
    joined = set(successor.values())
    for earlier in sorted(successor, reverse=True):
        _append(tracklets[earlier], tracklets[successor[earlier]])
    return [tracklet for index, tracklet in enumerate(tracklets) if index not in joined]


def _append(tracklet: Tracklet, later: Tracklet) -> None:
    tracklet.pieces += later.pieces
    tracklet.scores += later.scores
    for label, weight in later.votes.items():
        tracklet.vote(label, weight)
    tracklet.embedding_sum = tracklet.embedding_sum + later.embedding_sum
    tracklet.lead_out = later.lead_out
