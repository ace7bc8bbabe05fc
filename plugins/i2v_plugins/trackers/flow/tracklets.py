"""Detections with their optical flow, and tracklets of them that are one object."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from i2v_plugins.trackers.flow.propagation import propagate
from i2vcli.backends import Array, Frame, Segment, box_scale, centres, covered

MIN_SCORE = 0.8  # Less sure boxes are mostly parts and shadows, which lead a track astray.
LEAST_VISIBLE = 0.1
EARLIER_OBSERVATIONS = 4  # Enough to tell how sure a track is.
FLOW_STEPS_S = (0.15, 0.6)  # Between two frames: flow is trusted fully, and not at all.


@dataclass
class Piece:
    frames: Array
    boxes: Array  # (len(frames), 4)


@dataclass
class Observation:
    keyframe: int  # Which keyframe of the shot it is in.
    frame: int
    seconds: float
    box: Array
    score: float
    visible: float  # The share of it that no nearer box covers.
    free_side: float  # -1 if its left side is clear of that box, and 1 if its right side is.
    repeated: bool
    before: Piece  # Where flow puts it, from the last keyframe to its own.
    after: Piece  # And from its own to the next.
    velocity: Array  # By the flow before it, in pixels a second against the background.
    flow_trust: float  # From 0 to 1. Flow fails between frames that are far apart.


@dataclass
class Tracklet:
    observations: list[Observation]
    embedding_sum: Array
    votes: dict[int, float]  # For its class.
    light_sum: Array  # Of the pictures that it was seen in, each times its vote.

    @property
    def label(self) -> int:
        return max(self.votes, key=self.votes.__getitem__)

    @property
    def weight(self) -> float:
        return sum(self.votes.values())

    @property
    def light(self) -> Array:
        return self.light_sum / self.weight


def frames_and_boxes(observations: Sequence[Observation]) -> tuple[Array, Array]:
    frames, boxes = zip(*((one.frame, one.box) for one in observations), strict=True)
    return np.array(frames), np.array(boxes)


def joined(tracklets: Sequence[Tracklet]) -> Tracklet:
    """They are one object, in order of time."""
    if len(tracklets) == 1:
        return tracklets[0]
    votes: dict[int, float] = {}
    observations: list[Observation] = []
    for tracklet in tracklets:
        observations += tracklet.observations
        for label, weight in tracklet.votes.items():
            votes[label] = votes.get(label, 0) + weight
    embeddings, lights = zip(
        *((one.embedding_sum, one.light_sum) for one in tracklets), strict=True
    )
    return Tracklet(observations, np.sum(embeddings, axis=0), votes, np.sum(lights, axis=0))


def thinned(tracklet: Tracklet, latest: int = 200) -> Tracklet:
    """Of a run of repeats, only the last is kept, so a parked car costs no memory."""
    old, new = tracklet.observations[:-latest], tracklet.observations[-latest:]
    is_spare = [one.repeated and other.repeated for one, other in pairwise(new)]
    kept = [
        one for one, spare in zip(new, [False, *is_spare[1:], False], strict=False) if not spare
    ]
    return replace(tracklet, observations=old + kept)


def since(tracklet: Tracklet, frame: int) -> Tracklet | None:
    """From a few observations before this frame on. None if it has none from that frame on."""
    first = bisect_left(tracklet.observations, frame, key=lambda one: one.frame)
    kept = tracklet.observations[max(first - EARLIER_OBSERVATIONS, 0) :]
    return replace(tracklet, observations=kept) if first < len(tracklet.observations) else None


def _flow(segment: Segment, boxes: Array, velocities: Array, moves: Array, *, back: bool) -> Array:
    """(samples, N, 4), in order of time. Only the boxes in `moves` are followed."""
    samples, steps, order = segment.samples, segment.sample_motion, -1 if back else 1
    scale = box_scale(np.divide(samples[0].grey.shape[::-1], segment.keyframe.size))
    steps = [step.inverse() for step in steps[::-1]] if back else steps
    paths = np.repeat(boxes[None], len(samples), axis=0).astype(np.float32)
    if moves.any():
        start, speeds = boxes[moves] * scale, velocities[moves] * scale[:2]
        paths[:, moves] = propagate(samples[::order], steps, start, speeds)[::order] / scale
    return paths


def carry_on(observations: list[Observation], segment: Segment) -> None:
    """Gives the last keyframe's observations their flow through this segment."""
    boxes = np.reshape([one.box for one in observations], (-1, 4))
    velocities = np.reshape([one.velocity for one in observations], (-1, 2))
    frames = np.array([sample.index for sample in segment.samples])
    stays = (boxes[:, None] == segment.detections.boxes[segment.repeated]).all(axis=2).any(axis=1)
    paths = _flow(segment, boxes, velocities, ~stays, back=False)
    for index, observation in enumerate(observations):
        observation.after = Piece(frames, paths[:, index].copy())


def _light(frame: Frame) -> Array:
    """The logs of how bright and how colourful it is. A flash or infrared changes every look."""
    pixels = frame.rgb((32, 24)).astype(np.float32)
    return np.log([pixels.mean() + 10, (np.ptp(pixels, axis=2).mean() + 3) ** 0.5])


def observed(segment: Segment, keyframe: int) -> list[Tracklet]:
    """A tracklet of one for each of the keyframe's detections."""
    kept = np.flatnonzero(segment.detections.scores >= MIN_SCORE)
    found, repeated, frame = segment.detections[kept], segment.repeated[kept], segment.keyframe
    boxes, frames = found.boxes, np.array([sample.index for sample in segment.samples])
    paths = _flow(segment, boxes, np.zeros((len(boxes), 2)), ~repeated, back=True)
    scale = np.divide(segment.samples[0].grey.shape[::-1], frame.size)
    start = centres(paths[0]) * scale
    for step in segment.sample_motion:
        start = start + step.drift(start)
    velocities = (centres(boxes) - start / scale) / max(np.ptp(segment.times), 0.01)
    is_nearer = (boxes[:, 3] > boxes[:, 3, None]) & (found.classes == found.classes[:, None])
    covers = covered(boxes[:, None], boxes) * is_nearer * found.scores
    across = centres(boxes)[:, 0]
    step_s = np.ptp(segment.times) / max(len(frames) - 1, 1)
    trust, light, tracklets = float(np.interp(step_s, FLOW_STEPS_S, [1, 0])), _light(frame), []
    trust *= not segment.opens_shot
    for index, original in enumerate(kept):
        score, cover = float(found.scores[index]), covers[index].argmax()
        visible = max(1 - float(covers[index, cover]), LEAST_VISIBLE)
        free_side = float(np.sign(across[index] - across[cover]) * (visible < 1))
        path = paths[:, index].copy()
        flow = Piece(frames, path), Piece(frames[-1:], path[-1:])
        about = (boxes[index], score, visible, free_side, bool(repeated[index]))
        speed = (velocities[index] * trust, trust)
        observation = Observation(keyframe, frame.index, frame.seconds, *about, *flow, *speed)
        embedding = segment.embeddings[original] * np.float32(visible * score)
        tracklets.append(
            Tracklet([observation], embedding, {int(found.classes[index]): score}, light * score)
        )
    return tracklets
