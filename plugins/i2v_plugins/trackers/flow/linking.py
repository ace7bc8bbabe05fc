"""Joins tracklets in rounds, the plain cases first. Then it reviews each join with hindsight."""

from dataclasses import dataclass

import numpy as np

from i2v_plugins.trackers.flow.cues import Cues, Evidence
from i2v_plugins.trackers.flow.tracklets import Tracklet, joined
from i2vcli.backends import Array, best_pairs

MAX_GAP_S = 6.0
# Each round's longest gap, and by how many logits a link must beat its rivals.
ROUNDS = ((0, 4), (0, 2), (2.2, 2), (2.2, 0), (MAX_GAP_S, 0))
# How much each cue speaks for a link, in logits. benchmarks/fit_tracker.py sets them.
WEIGHTS = Cues(0.75, -1.25, 6.0, -1.55, -0.8, -0.6, 0.5, 0.7, -1.5, 3.0, 4.0)
REVIEW_EVERY_S = 0.4
Group = list[Tracklet]  # One object, in order of time.


@dataclass
class Linker:
    evidence: Evidence

    def link(self, groups: list[Group], doubtful: list[Tracklet]) -> list[Group]:
        """The links that lead to the `doubtful` tracklets are reviewed."""
        for max_gap_s, margin in ROUNDS if len(groups) > 1 else ():
            groups = self._round(groups, max_gap_s, margin)
        firsts = (tracklet.observations[0] for tracklet in reversed(doubtful) if len(groups) > 1)
        # All are cut at one keyframe and joined anew, so each link is judged on whole tracks.
        for keyframe in sorted(
            {one.seconds // REVIEW_EVERY_S: one.keyframe for one in firsts}.values()
        ):
            groups = self._round(
                [part for own in groups for part in _cut(own, keyframe)], MAX_GAP_S, 0
            )
        return groups

    def _round(self, groups: list[Group], max_gap_s: float, margin: float) -> list[Group]:
        tracklets = list(map(joined, groups))
        earlier, later, cues = self.evidence.candidates(tracklets, max_gap_s)
        odds = np.array(WEIGHTS) @ np.array(cues, float)
        rivals = np.maximum(_best_rival(earlier, odds), _best_rival(later, odds))
        kept = odds > (np.maximum(rivals + margin, margin / 2) if margin else 0)
        gains = np.zeros((len(tracklets), len(tracklets)))
        gains[earlier[kept], later[kept]] = odds[kept]
        sequels = dict(zip(*(ends.tolist() for ends in best_pairs(gains)), strict=True))
        groups = groups.copy()
        for index in sorted(sequels, key=lambda index: -tracklets[index].observations[0].keyframe):
            groups[index] = groups[index] + groups[sequels[index]]
        return [groups[index] for index in sorted(set(range(len(groups))) - {*sequels.values()})]


def _cut(group: Group, keyframe: int) -> list[Group]:
    before = sum(tracklet.observations[0].keyframe < keyframe for tracklet in group)
    return [part for part in (group[:before], group[before:]) if part]


def _best_rival(ends: Array, odds: Array) -> Array:
    """For each link, the best odds of another link from the same end."""
    order = np.lexsort((-odds, ends))
    ends, ranked = ends[order], odds[order]
    best = np.searchsorted(ends, ends)
    rival = np.where(best == np.arange(len(best)), best + 1, best)
    found = np.where(np.append(ends, -1)[rival] == ends, np.append(ranked, 0)[rival], -np.inf)
    return found[np.argsort(order)]
