"""How each tracklet starts and ends: where it is, how large, and how fast."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from i2v_plugins.trackers.flow.tracklets import Tracklet
from i2vcli.backends import Array, Size, centres, moved, sides

SIGHTINGS, APART_S = 5, 0.24  # An end is judged on so many, at least this far apart.
VELOCITY_OVER_S = 1.6
TRUST_IN_FLOW = 0.05  # In seconds squared: over a shorter time, flow tells a speed better.
BORDER = 0.01  # Of the picture.
PARKED_SPEED = 0.06  # In sizes a second.
# A box is being covered if it loses this much of its width, while two sides move less than this.
COVERED_WIDTH, FIXED_SIDE = 0.3, 0.06


@dataclass
class Ends:
    """Ground boxes are in the pixels of one frame for all."""

    keyframes: Array
    seconds: Array
    boxes: Array
    ground: Array
    scores: Array
    velocities: Array  # (C, 2, 2): on the ground, and in the picture.
    heights: Array
    is_cut: Array  # (C, 2): whether the border cuts its width, and its height.
    is_parked: Array
    flow_trust: Array
    knows_speed: Array  # From 0 to 1.


def cut_sides(boxes: Array, size: Size) -> Array:
    edges = np.abs(boxes / np.tile(size, 2) - [0, 0, 1, 1]) < BORDER
    return edges[:, :2] | edges[:, 2:]


def _rows(tracklet: Tracklet, *, last: bool) -> list[list[float]]:
    """From the end inward. The innermost is repeated to fill them up."""
    rows: list[list[float]] = []
    for one in reversed(tracklet.observations) if last else tracklet.observations:
        if not rows or abs(one.seconds - rows[-1][2]) >= APART_S:
            about = [one.keyframe, one.frame, one.seconds, one.score, one.visible]
            rows.append(about + one.box.tolist() + one.velocity.tolist() + [one.flow_trust])
            if len(rows) == SIGHTINGS:
                break
    return rows + rows[-1:] * (SIGHTINGS - len(rows))


def ends_of(
    tracklets: Sequence[Tracklet], poses: tuple[Array, Array], first: int, size: Size, *, last: bool
) -> Ends:
    """`poses` are the camera's, from the frame `first` on. Before it, the camera stood."""
    rows = np.array([_rows(tracklet, last=last) for tracklet in tracklets]).reshape(
        -1, SIGHTINGS, 12
    )
    keyframes, frames, seconds, scores, visible = rows[..., :5].transpose(2, 0, 1)
    boxes, by_flow, trust = rows[..., 5:9], rows[:, 0, 9:11], rows[:, 0, 11]
    rotation, shift = (pose[(frames - first).clip(0).astype(int)] for pose in poses)
    ground, elapsed_s = moved(boxes, 1 / rotation, -shift / rotation), seconds - seconds[:, :1]
    ground = _uncovered(ground)
    is_near = (np.abs(elapsed_s) <= VELOCITY_OVER_S) | (np.arange(SIGHTINGS) == 1)
    weights = is_near * (np.diff(frames, prepend=-1) != 0) * visible
    on_ground = _slopes(elapsed_s, centres(ground), weights, by_flow / np.abs(rotation[:, :1]))
    in_picture = _slopes(elapsed_s, centres(boxes), weights, np.zeros_like(by_flow))
    recency = weights * 0.5 ** np.arange(SIGHTINGS)
    speed = np.linalg.norm(on_ground, axis=1) / np.sqrt(sides(ground[:, 0]).prod(axis=1))
    return Ends(
        keyframes[:, 0],
        seconds[:, 0],
        boxes[:, 0],
        ground[:, 0],
        scores.mean(axis=1),
        np.stack([on_ground, in_picture], axis=1),
        np.exp(np.average(np.log(sides(ground)[..., 1]), 1, recency)),
        cut_sides(boxes[:, 0], size),
        (speed < PARKED_SPEED) & (weights[:, 1] > 0),
        trust,
        np.maximum(trust, weights[:, 1] > 0),
    )


def _uncovered(boxes: Array) -> Array:
    """Sightings (C, S, 4). What stands still while it is being covered keeps its whole box."""
    whole = boxes[np.arange(len(boxes)), sides(boxes)[..., 0].argmax(axis=1)]
    left, _, right, bottom = (
        np.ptp(boxes, axis=1) < FIXED_SIDE * sides(whole).max(axis=1)[:, None]
    ).T
    is_narrower = sides(boxes)[:, 0, 0] < (1 - COVERED_WIDTH) * sides(whole)[:, 0]
    return np.where(((left | right) & bottom & is_narrower)[:, None, None], whole[:, None], boxes)


def _slopes(elapsed_s: Array, places: Array, weights: Array, guess: Array) -> Array:
    """Velocities (C, 2) by least squares, which lean to `guess` where the time is short."""
    centred = elapsed_s - np.average(elapsed_s, 1, weights, keepdims=True)
    moves = ((weights * centred)[..., None] * places).sum(axis=1)
    spread = (weights * centred**2).sum(axis=1, keepdims=True)
    return (moves + TRUST_IN_FLOW * guess) / (spread + TRUST_IN_FLOW)
