"""Short, sure pieces of track: detections that optical flow joins from keyframe to keyframe."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from i2v_plugins.trackers.flow.carry import Step, camera_steps, carry, reversed_steps
from i2v_plugins.trackers.flow.keyframes import Sample
from i2v_plugins.trackers.flow.sightings import Sightings
from i2vcli.graph.boxes import Array, centres, clipped, covered, iou
from i2vcli.graph.camera import STILL, as_complex
from i2vcli.video.frame import Size

# Overlap of the two paths, plus likeness: a higher bar leaves more to linking, which sees more.
# But linking fails across long gaps, as one sighting shows no speed. So the bar falls with the gap.
GAPS_S, MIN_AFFINITIES = (0.5, 1.5), (0.65, 0.45)
# Where neither has a rival, as for a lone dog that turns or a car that enters, less will do.
UNRIVALLED_AFFINITY, RIVAL_OVERLAP = -0.1, 0.05
LOOK_WEIGHT, USUAL_LIKENESS = 1.0, 0.75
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
    shot: int
    lead_in: Piece  # Flow alone, before the first detection and after the last.
    lead_out: Piece
    pieces: list[Piece] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    votes: Counter[int] = field(default_factory=Counter)
    look_sum: Array | float = 0.0
    velocity: Array = field(default_factory=lambda: np.zeros(2))

    def add(self, piece: Piece, seen: Sightings, index: int, clear: float) -> None:
        score = float(seen.found.scores[index])
        self.pieces.append(piece)
        if self.scores and seen.repeated[index]:
            return
        self.scores.append(score)
        self.votes[int(seen.found.classes[index])] += score  # type: ignore[assignment]
        self.look_sum = self.look_sum + seen.looks[index] * clear

    @property
    def look(self) -> Array:
        return np.asarray(self.look_sum / np.linalg.norm(self.look_sum))

    @property
    def label(self) -> int:
        return self.votes.most_common(1)[0][0]

    def path(self) -> Piece:
        return Piece(
            np.concatenate([piece.frames for piece in self.pieces]),
            np.concatenate([piece.boxes for piece in self.pieces]),
        )


def best_first(affinity: Array, least: float) -> dict[int, int]:
    """Pair rows with columns, surest first. A sure pair is never split to make two poor ones."""
    rows, columns = np.nonzero(affinity >= least)
    pairs: dict[int, int] = {}
    taken = set()
    for index in np.argsort(-affinity[rows, columns], kind="stable"):
        if rows[index] not in pairs and columns[index] not in taken:
            pairs[int(rows[index])] = int(columns[index])
            taken.add(columns[index])
    return pairs


_NO_PIECE = Piece(np.zeros(0, int), np.zeros((0, 4)))


class TrackletBuilder:
    """Takes segments in order. Boxes are in the video's pixels, except within `carry`."""

    def __init__(self) -> None:
        self.tracklets: list[Tracklet] = []
        self.shot_starts: list[int] = []
        self.camera: list[Array] = []
        self.open: list[Tracklet] = []

    def add(self, samples: list[Sample], seen: Sightings, size: Size) -> None:
        frames = np.array([sample.index for sample in samples])
        if len(samples) == 1:
            self.shot_starts.append(samples[0].index)
            self.camera.append(np.array([STILL]))
            self.open = []
        scale = np.tile(np.divide(samples[0].grey.shape[::-1], size), 2)
        found = seen.found
        starts = np.array([t.pieces[-1].boxes[-1] for t in self.open]).reshape(-1, 4)
        velocities = np.array([t.velocity for t in self.open]).reshape(-1, 2)
        steps = camera_steps(samples, starts * scale) if len(samples) > 1 else []
        self._record_camera(frames, steps, scale, size)
        onward = carry(samples, steps, starts * scale, velocities) / scale
        at_rest = np.zeros((len(found.boxes), 2))
        back = (
            carry(samples[::-1], reversed_steps(steps), found.boxes * scale, at_rest)[::-1] / scale
        )
        overlaps = iou(clipped(onward, *size)[:, :, None], clipped(back, *size)[:, None])
        by_flow = (overlaps.mean(axis=0) + overlaps.max(axis=0)) / 2
        # Flow slips off a thin or blurred object, which a following camera keeps in place.
        panned = sum(abs(shift) for _, shift in steps) > PAN_PIXELS
        in_place = IN_PLACE_TRUST * iou(starts[:, None], found.boxes) * panned
        affinity = self._affinity(np.maximum(by_flow, in_place), seen)
        times = np.array([sample.seconds for sample in samples])
        least = np.interp(np.ptp(times), GAPS_S, MIN_AFFINITIES)
        matches = {new: old for old, new in best_first(affinity, least).items()}
        for index in set(range(len(self.open))) - set(matches.values()):
            self.open[index].lead_out = Piece(frames[1:], onward[1:, index])
        others = covered(found.boxes[:, None], found.boxes) - np.eye(len(found.boxes))
        clear = np.maximum(1 - others.max(axis=1, initial=0), 0.1)
        still_open = []
        for index, score in enumerate(found.scores):
            if index in matches:
                old = matches[index]
                tracklet = self.open[old]
                flow_held = by_flow[old, index] >= in_place[old, index]
                ends = (
                    (onward[:, old], back[:, index])
                    if flow_held
                    else (starts[old], found.boxes[index])
                )
                path = _blend(*ends, times)
                piece = Piece(frames[1:], path[1:])
            elif score >= MIN_START_SCORE:
                path = back[:, index]
                tracklet = Tracklet(len(self.shot_starts), Piece(frames[:-1], path[:-1]), _NO_PIECE)
                piece = Piece(frames[-1:], path[-1:])
                self.tracklets.append(tracklet)
            else:
                continue
            tracklet.add(piece, seen, index, float(clear[index]))
            if steps:
                tracklet.velocity = _own_move(path * scale, steps) / (times[-1] - times[0])
            still_open.append(tracklet)
        self.open = still_open

    def _affinity(self, overlap: Array, seen: Sightings) -> Array:
        if not self.open:
            return overlap
        likeness = np.array([t.look for t in self.open]) @ seen.looks.T
        other_class = np.array([t.label for t in self.open])[:, None] != seen.found.classes
        affinity = overlap + LOOK_WEIGHT * (likeness - USUAL_LIKENESS)
        affinity -= OTHER_CLASS_COST * other_class + DOUBT_COST * (1 - seen.found.scores)
        rivalry = (overlap > RIVAL_OVERLAP) & (~other_class | (overlap > 0.3))
        rivalry &= seen.found.scores >= MIN_START_SCORE
        unrivalled = rivalry & (rivalry.sum(axis=0) + rivalry.sum(axis=1, keepdims=True) == 2)
        affinity[unrivalled & (affinity > UNRIVALLED_AFFINITY)] += 1
        return np.where(overlap > 0.1, affinity, 0)

    def _record_camera(self, frames: Array, steps: list[Step], scale: Array, size: Size) -> None:
        """Share each step out among the frames that it spans."""
        centre = complex(size[0] * scale[0], size[1] * scale[1]) / 2
        for count, (turn, shift) in zip(np.diff(frames), steps, strict=True):
            move, part = ((turn - 1) * centre + shift) / count, complex(turn) ** (1 / count)
            row = [move.real / scale[0], move.imag / scale[1], abs(part), np.angle(part)]
            self.camera.append(np.tile(row, (count, 1)))


def _blend(onward: Array, back: Array, times: Array) -> Array:
    """Each path is exact at its own keyframe and drifts from there."""
    share = ((times - times[0]) / (times[-1] - times[0]))[:, None]
    return onward * (1 - share) + back * share


def _own_move(path: Array, steps: list[Step]) -> Array:
    start, end = as_complex(centres(path[[0, -1]]))
    for turn, shift in steps:
        start = turn * start + shift
    return np.array([(end - start).real, (end - start).imag])
