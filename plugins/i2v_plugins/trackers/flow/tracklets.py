"""Short, sure pieces of track: detections that optical flow joins from keyframe to keyframe."""

from dataclasses import dataclass, field

import numpy as np

from i2v_plugins.trackers.flow.propagation import propagate
from i2vcli.backends import (
    Array,
    Segment,
    Similarity,
    box_scale,
    centres,
    clipped,
    covered,
    greedy_matches,
    iou,
)

# Overlap of the two paths, plus similarity: a higher bar leaves more to linking, which sees more.
# But linking fails across long gaps, as one sighting shows no speed. So the bar falls with the gap.
GAPS_S, MIN_AFFINITIES = (0.5, 1.5), (0.65, 0.45)
# Where neither has a rival, as for a lone dog that turns or a car that enters, less will do.
UNRIVALLED_AFFINITY, RIVAL_OVERLAP = -0.1, 0.05
APPEARANCE_WEIGHT, USUAL_SIMILARITY = 1.0, 0.75
OTHER_CLASS_COST = 0.2
DOUBT_COST = 0.3
# Once the camera moves this far in a segment, staying in place counts too, though for less.
PAN_PIXELS, IN_PLACE_TRUST = 30, 0.9
# A weaker detection can continue a tracklet, but not start one.
MIN_START_SCORE = 0.6


@dataclass
class Piece:
    frames: Array
    boxes: Array  # (len(frames), 4)


@dataclass
class Tracklet:
    lead_in: Piece  # Flow alone, before the first detection and after the last.
    lead_out: Piece
    embedding_sum: Array
    pieces: list[Piece] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    votes: dict[int, float] = field(default_factory=dict)
    velocity: Array = field(default_factory=lambda: np.zeros(2))

    def add(self, piece: Piece, segment: Segment, index: int, visible: float) -> None:
        self.pieces.append(piece)
        if not (self.scores and segment.repeated[index]):
            self.scores.append(float(segment.detections.scores[index]))
            self.vote(int(segment.detections.classes[index]), self.scores[-1])
            self.embedding_sum = self.embedding_sum + segment.embeddings[index] * visible

    def vote(self, label: int, weight: float) -> None:
        self.votes[label] = self.votes.get(label, 0) + weight

    @property
    def embedding(self) -> Array:
        return self.embedding_sum / np.linalg.norm(self.embedding_sum)

    @property
    def label(self) -> int:
        return max(self.votes, key=self.votes.__getitem__)

    def path(self) -> Piece:
        return Piece(
            np.concatenate([piece.frames for piece in self.pieces]),
            np.concatenate([piece.boxes for piece in self.pieces]),
        )


_NO_PIECE = Piece(np.zeros(0, int), np.zeros((0, 4)))


@dataclass
class TrackletBuilder:
    """Takes the segments of one shot in order."""

    tracklets: list[Tracklet] = field(default_factory=list)
    open_numbers: list[int] = field(default_factory=list)  # Of those that the last keyframe had.

    def add(self, segment: Segment, first_frame: int) -> None:
        samples, found, motion = segment.samples, segment.detections, segment.sample_motion
        frames = np.array([sample.index for sample in samples]) - first_frame
        times = np.array([sample.seconds for sample in samples])
        scale = box_scale(np.divide(samples[0].grey.shape[::-1], segment.keyframe.size))
        open_ = [self.tracklets[number] for number in self.open_numbers]
        starts = np.reshape([one.pieces[-1].boxes[-1] for one in open_], (-1, 4))
        velocities = np.reshape([one.velocity for one in open_], (-1, 2))
        onward = propagate(samples, motion, starts * scale, velocities) / scale
        undone, at_rest = [step.inverse() for step in motion[::-1]], np.zeros((len(found.boxes), 2))
        back = propagate(samples[::-1], undone, found.boxes * scale, at_rest)[::-1] / scale
        matches, flow_held = _matches(open_, onward, back, segment)
        for lost in set(range(len(open_))) - set(matches.values()):
            open_[lost].lead_out = Piece(frames[1:], onward[1:, lost])
        others = covered(found.boxes[:, None], found.boxes) - np.eye(len(found.boxes))
        visible = np.maximum(1 - others.max(axis=1, initial=0), 0.1)
        earlier_numbers, self.open_numbers = self.open_numbers, []
        for new, score in enumerate(found.scores):
            if (old := matches.get(new)) is not None:
                by_flow, in_place = (onward[:, old], back[:, new]), (starts[old], found.boxes[new])
                forward, backward = by_flow if flow_held[old, new] else in_place
                path = _blend(forward, backward, times)
                piece = Piece(frames[1:], path[1:])
                self.open_numbers.append(earlier_numbers[old])
            elif score >= MIN_START_SCORE:
                path, blank = back[:, new], np.zeros_like(segment.embeddings[new])
                piece = Piece(frames[-1:], path[-1:])
                self.open_numbers.append(len(self.tracklets))
                self.tracklets.append(Tracklet(Piece(frames[:-1], path[:-1]), _NO_PIECE, blank))
            else:
                continue
            tracklet = self.tracklets[self.open_numbers[-1]]
            tracklet.add(piece, segment, new, float(visible[new]))
            if motion:
                tracklet.velocity = _own_move(path * scale, motion) / (times[-1] - times[0])


def _matches(
    tracklets: list[Tracklet], onward: Array, back: Array, segment: Segment
) -> tuple[dict[int, int], Array]:
    """Each detection's tracklet; and for each such pair, whether it is flow that joins them."""
    found, size = segment.detections, segment.keyframe.size
    overlaps = iou(clipped(onward, *size)[:, :, None], clipped(back, *size)[:, None])
    by_flow = (overlaps.mean(axis=0) + overlaps.max(axis=0)) / 2
    if not tracklets:
        return {}, by_flow
    # Flow slips off a thin or blurred object, which a following camera keeps in place.
    panned = sum(abs(step.translation) for step in segment.sample_motion) > PAN_PIXELS
    in_place = IN_PLACE_TRUST * iou(onward[0, :, None], found.boxes) * panned
    overlap = np.maximum(by_flow, in_place)
    similarity = np.array([one.embedding for one in tracklets]) @ segment.embeddings.T
    other_class = np.array([one.label for one in tracklets])[:, None] != found.classes
    affinity = overlap + APPEARANCE_WEIGHT * (similarity - USUAL_SIMILARITY)
    affinity -= OTHER_CLASS_COST * other_class + DOUBT_COST * (1 - found.scores)
    rivalry = (overlap > RIVAL_OVERLAP) & (~other_class | (overlap > 0.3))
    rivalry &= found.scores >= MIN_START_SCORE
    unrivalled = rivalry & (rivalry.sum(axis=0) + rivalry.sum(axis=1, keepdims=True) == 2)
    affinity[unrivalled & (affinity > UNRIVALLED_AFFINITY)] += 1
    least = float(np.interp(np.ptp(segment.times), GAPS_S, MIN_AFFINITIES))
    pairs = greedy_matches(np.where(overlap > 0.1, affinity, 0), least)
    return {new: old for old, new in pairs.items()}, by_flow >= in_place


def _blend(onward: Array, back: Array, times: Array) -> Array:
    """Each path is exact at its own keyframe and drifts from there."""
    share = ((times - times[0]) / (times[-1] - times[0]))[:, None]
    return onward * (1 - share) + back * share


def _own_move(path: Array, motion: list[Similarity]) -> Array:
    """How far the path goes against the background."""
    start, end = centres(path[[0, -1]])
    for step in motion:
        start = start + step.drift(start)
    return end - start
