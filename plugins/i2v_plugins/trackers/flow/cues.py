"""What speaks for and against one tracklet being the sequel of another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from i2v_plugins.trackers.flow.ends import Ends, ends_of
from i2v_plugins.trackers.flow.history import History
from i2v_plugins.trackers.flow.strangers import Strangers, other_light
from i2v_plugins.trackers.flow.tracklets import Tracklet
from i2vcli.backends import EVEN_SCORE, Array, Size, centres, clipped, iou, moved, sides, unit

# How far from its expected place an object may turn up, in its sizes: at once, and each second.
SLACK, SLACK_PER_S, UNKNOWN_SPEED = 0.2, 0.3, 1.0
MAX_MISS = 25  # In slacks.
SAME_PLACE_IOU = 0.6
OTHER_SIZE = 2.5  # One that is so many times taller or shorter is not taken for it.
MAX_LIKENESS = 4.0  # In spreads.


class Cues(NamedTuple):
    """Each is an array with a value for each candidate link, or else the weight of that cue."""

    bias: Array | float
    adjacent: Array | float  # Flow could have joined them.
    overlap: Array | float  # Of the two paths that flow gives.
    miss: Array | float  # From where their speeds would take them.
    gap: Array | float
    growth: Array | float
    likeness: Array | float
    sure_likeness: Array | float  # Likeness counts for more, the more has been seen of both.
    other_class: Array | float
    alone: Array | float  # No other of its class and size is about.
    same_place: Array | float  # Where it stood when it was hidden.


def path_overlaps(onward: Array, back: Array, size: Size) -> Array:
    """Of paths (..., samples, 4)."""
    along = iou(clipped(onward, *size), clipped(back, *size))
    return (along.mean(axis=-1) + along.max(axis=-1)) / 2


class Evidence:
    """About the tracklets of a window of time, which starts at the frame `first`."""

    def __init__(self, history: History, first: int, recent: Sequence[Tracklet]) -> None:
        self.size, self.first = history.size, first
        self._poses = history.stretch(first, history.end)[1].poses(0, history.end - first)
        self._strangers = Strangers(recent)

    def _ends(self, tracklets: Sequence[Tracklet], *, last: bool) -> Ends:
        return ends_of(tracklets, self._poses, self.first, self.size, last=last)

    def stay_parked(self, tracklets: Sequence[Tracklet]) -> Array:
        """Whether each stood still at its end, in a place that the camera still shows as it did."""
        if not tracklets:
            return np.zeros(0, bool)
        tails = self._ends(tracklets, last=True)
        now = moved(tails.ground, *(pose[-1] for pose in self._poses))
        return tails.is_parked & (tails.scores > EVEN_SCORE) & (iou(now, tails.boxes) > 0.8)

    def candidates(
        self, tracklets: Sequence[Tracklet], max_gap_s: float
    ) -> tuple[Array, Array, Cues]:
        """The earlier tracklet, the later tracklet, and the cues of each link that could be."""
        tails, heads = self._ends(tracklets, last=True), self._ends(tracklets, last=False)
        steps, gaps_s = (
            heads.keyframes - tails.keyframes[:, None],
            heads.seconds - tails.seconds[:, None],
        )
        in_reach = (steps == 1) | (gaps_s <= max_gap_s)
        waits = tails.is_parked[:, None] & bool(max_gap_s)
        old, new = np.nonzero((steps > 0) & (in_reach | waits))
        in_place = tails.is_parked[old] * iou(tails.ground[old], heads.ground[new])
        miss = _miss(tails, heads, old, new)
        kept = (miss < MAX_MISS) & (in_reach[old, new] | (in_place > SAME_PLACE_IOU))
        old, new, miss, same_place = old[kept], new[kept], miss[kept], in_place[kept] ** 2
        gap_s, adjacent = gaps_s[old, new], steps[old, new] == 1
        taller = np.abs(np.log(heads.heights[new] / tails.heights[old]))
        taller /= (
            0.12 + 0.04 * gap_s.clip(max=4) + 0.3 * (tails.is_cut[old] | heads.is_cut[new])[:, 1]
        )
        sums = np.array([tracklet.embedding_sum for tracklet in tracklets])
        seen, embeddings = np.linalg.norm(sums, axis=1), unit(sums)
        lights = np.array([tracklet.light for tracklet in tracklets])
        usual, spread = self._strangers.similarity(lights)
        likeness = ((embeddings @ embeddings.T)[old, new] - usual[old]) / spread[old]
        likeness, both_seen = likeness.clip(-1, MAX_LIKENESS), np.minimum(seen[old], seen[new])
        relit = other_light(lights[old], lights[new])
        likeness += relit * (MAX_LIKENESS / 2 - likeness).clip(0)
        by_flow = adjacent * heads.flow_trust[new]
        labels = np.array([tracklet.label for tracklet in tracklets])
        ends_alone, starts_alone = (_alone(own, tails, heads, labels) for own in (tails, heads))
        cues = Cues(
            bias=np.ones(len(old)),
            adjacent=by_flow,
            overlap=by_flow
            * self._overlaps(tracklets, old, new, np.where(adjacent, tails.keyframes[old], -1)),
            miss=np.log1p(miss**2),
            gap=np.log1p(gap_s) * (same_place < SAME_PLACE_IOU**2),
            growth=np.log1p(taller**2),
            likeness=likeness,
            sure_likeness=(likeness - MAX_LIKENESS / 2) * np.log1p(both_seen.clip(max=6)),
            other_class=labels[old] != labels[new],
            alone=ends_alone[old] & starts_alone[new] & (labels[old] == labels[new]),
            same_place=same_place,
        )
        return old, new, cues

    def _overlaps(
        self, tracklets: Sequence[Tracklet], old: Array, new: Array, keyframes: Array
    ) -> Array:
        overlaps = np.zeros(len(old))
        for keyframe in np.unique(keyframes[keyframes >= 0]):
            own = np.flatnonzero(keyframes == keyframe)
            onward = np.array([tracklets[index].observations[-1].after.boxes for index in old[own]])
            back = np.array([tracklets[index].observations[0].before.boxes for index in new[own]])
            overlaps[own] = path_overlaps(onward, back, self.size)
        return overlaps


def _alone(ends: Ends, tails: Ends, heads: Ends, labels: Array) -> Array:
    """Whether at each of these ends, nothing else in view could be taken for it."""
    at = ends.keyframes[:, None]
    is_there = (heads.keyframes <= at) & (at <= tails.keyframes) & ~np.eye(len(at), dtype=bool)
    height = sides(ends.boxes)[:, 1:]
    least, most = np.sort([sides(own.boxes)[:, 1] for own in (tails, heads)], axis=0)
    is_alike = (
        (labels[:, None] == labels) & (most > height / OTHER_SIZE) & (least < height * OTHER_SIZE)
    )
    return ~(is_there & is_alike & (tails.scores > EVEN_SCORE)).any(axis=1)


def _miss(tails: Ends, heads: Ends, old: Array, new: Array) -> Array:
    """In slacks, by the better story: it kept its course on the ground, or in the picture."""
    gap_s, misses = (heads.seconds[new] - tails.seconds[old])[:, None], []
    knows = tails.knows_speed[old, None], heads.knows_speed[new, None]
    for story, (start, end) in enumerate(
        [(tails.ground, heads.ground), (tails.boxes, heads.boxes)]
    ):
        size = np.sqrt((sides(start)[old] + sides(end)[new]).prod(axis=1)) / 2
        own, theirs = tails.velocities[old, story], heads.velocities[new, story]
        own, theirs = own + (1 - knows[0]) * theirs, theirs + (1 - knows[1]) * own
        moves = np.array([own, theirs, (own + theirs) / 2]) * gap_s
        # Things move up and down the picture less than across it.
        apart = np.linalg.norm((centres(end)[new] - centres(start)[old] - moves) * [1, 1.5], axis=2)
        misses.append((apart.min(axis=0) + apart.mean(axis=0)) / 2 / size + SLACK * story)
    return (
        np.min(misses, axis=0)
        / (SLACK + (SLACK_PER_S + UNKNOWN_SPEED * (1 - np.maximum(*knows))) * gap_s)[:, 0]
    )
