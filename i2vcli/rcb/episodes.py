"""Stretches in which a score holds, and chains of them in order. All linear in the cells."""

from dataclasses import dataclass

import numpy as np

from i2vcli.facts.cells import Cells, means, ranges
from i2vcli.graph.boxes import Array

FLOOR = 0.01
# An episode lasts while its score is above this share of its peak.
PEAK_SHARE = 0.3
# A chain tries this many of the next step's episodes: more finds little, and costs its square.
BRANCHES = 3


@dataclass
class Episodes:
    """Ranges of cells, each within one row."""

    starts: Array
    ends: Array
    scores: Array

    def __getitem__(self, chosen: Array) -> "Episodes":
        return Episodes(self.starts[chosen], self.ends[chosen], self.scores[chosen])

    def __len__(self) -> int:
        return len(self.starts)

    def painted(self, cells: Cells) -> Array:
        """Each episode's score in its cells, the best where they overlap, and 0 elsewhere."""
        scores, lengths = np.zeros(len(cells), np.float32), self.ends - self.starts
        values = np.repeat(self.scores.astype(np.float32), lengths)
        np.maximum.at(scores, ranges(self.starts, lengths), values)
        return scores


def _runs(active: Array, cells: Cells, max_gap: int) -> tuple[Array, Array]:
    joined = active[1:] & active[:-1] & ~cells.opens_row[1:]
    starts = np.flatnonzero(active & ~np.concatenate([[False], joined]))
    ends = np.flatnonzero(active & ~np.concatenate([joined, [False]])) + 1
    if len(starts) < 2:
        return starts, ends
    apart = (starts[1:] - ends[:-1] > max_gap) | (cells.row[starts[1:]] != cells.row[starts[:-1]])
    return starts[np.concatenate([[True], apart])], ends[np.concatenate([apart, [True]])]


def find_episodes(scores: Array, cells: Cells, min_length: Array | int, max_gap: int) -> Episodes:
    """Sorted and disjoint. `min_length` may differ by row."""
    starts, ends = _runs(scores > FLOOR, cells, max_gap)
    if not len(starts):
        return Episodes(starts, ends, np.zeros(0))
    peaks = np.maximum.reduceat(scores, starts)
    spans = np.diff(np.concatenate([[0], starts[1:], [len(scores)]]))
    starts, ends = _runs(
        scores > np.repeat(np.maximum(PEAK_SHARE * peaks, FLOOR), spans), cells, max_gap
    )
    least = min_length if isinstance(min_length, int) else min_length[cells.row[starts]]
    return Episodes(starts, ends, means(scores, starts, ends))[ends - starts >= least]


def chain(
    steps: list[Episodes], lengths: list[int], cells: Cells, max_gap: int, within: int | None
) -> list[Episodes]:
    """Every way through the steps in order: for each step, its episode in each chain.

    Episodes may overlap, so long as each step can have its `length` after the one before.
    Of the chains that share their first and latest episode, only the best goes on.
    """
    picks = [np.arange(len(steps[0]))]
    done = steps[0].starts + lengths[0]  # The earliest that each chain can have got this far.
    total = np.log(steps[0].scores)
    for number, (step, length) in enumerate(zip(steps[1:], lengths[1:], strict=True)):
        last = steps[number][picks[-1]]
        latest = np.minimum(last.ends + max_gap, cells.ends[cells.row[last.starts]] - 1)
        low = np.searchsorted(step.ends, done + length)
        counts = (np.searchsorted(step.starts, latest, side="right") - low).clip(0, None)
        if number:  # The first step branches freely: a long episode may open many matches.
            counts = counts.clip(None, BRANCHES)
        source, following = np.repeat(np.arange(len(low)), counts), ranges(low, counts)
        total = total[source] + np.log(step.scores[following])
        first = picks[0][source]
        order = np.lexsort((-total, following, first))
        best = order[np.unique((first * len(step) + following)[order], return_index=True)[1]]
        picks = [pick[source[best]] for pick in picks] + [following[best]]
        done = np.maximum(done[source[best]], step.starts[following[best]]) + length
        total = total[best]
    chosen = [step[pick] for step, pick in zip(steps, picks, strict=True)]
    return _fitted(chosen, lengths, within)


def _fitted(chosen: list[Episodes], lengths: list[int], within: int | None) -> list[Episodes]:
    """Trim the first and last step to fit `within`, and drop the chains that cannot."""
    head, tail = chosen[0], chosen[-1]
    start, end = head.starts, tail.ends
    if within is not None:
        latest_start, earliest_end = tail.ends, head.starts
        for step, length in zip(chosen[::-1], lengths[::-1], strict=True):
            latest_start = np.minimum(latest_start, step.ends) - length
        for step, length in zip(chosen, lengths, strict=True):
            earliest_end = np.maximum(earliest_end, step.starts) + length
        latest_start = np.minimum(latest_start, earliest_end - sum(lengths))
        slack = within - (earliest_end - latest_start)
        start = np.maximum(start, latest_start - np.maximum(slack // 2, slack - end + earliest_end))
        end = np.minimum(end, start + within)
        chosen, start, end = (
            [step[slack >= 0] for step in chosen],
            start[slack >= 0],
            end[slack >= 0],
        )
    return [
        Episodes(step.starts.clip(start, end - 1), step.ends.clip(start + 1, end), step.scores)
        for step in chosen
    ]
