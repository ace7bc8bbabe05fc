"""Stretches in which a score holds, and chains of them in order. All linear in the time steps."""

from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array
from i2vcli.facts.timelines import Timelines, means, ranges

FLOOR = 0.01
# An interval lasts while its score is above this share of its peak.
PEAK_SHARE = 0.3
# A chain tries this many of the next step's intervals: more finds little, and costs its square.
BRANCHES = 3


@dataclass
class Intervals:
    """Ranges of time steps, each within one row."""

    starts: Array
    ends: Array
    scores: Array

    def __getitem__(self, chosen: Array) -> Intervals:
        return Intervals(self.starts[chosen], self.ends[chosen], self.scores[chosen])

    def __len__(self) -> int:
        return len(self.starts)

    def painted(self, timelines: Timelines) -> Array:
        """Each interval's score in its time steps, the best where they overlap, and 0 elsewhere."""
        scores, lengths = np.zeros(len(timelines), np.float32), self.ends - self.starts
        values = np.repeat(self.scores.astype(np.float32), lengths)
        np.maximum.at(scores, ranges(self.starts, lengths), values)
        return scores


def _runs(active: Array, timelines: Timelines, max_gap: int) -> tuple[Array, Array]:
    joined = active[1:] & active[:-1] & ~timelines.opens_row[1:]
    starts = np.flatnonzero(active & ~np.concatenate([[False], joined]))
    ends = np.flatnonzero(active & ~np.concatenate([joined, [False]])) + 1
    if len(starts) < 2:
        return starts, ends
    apart = (starts[1:] - ends[:-1] > max_gap) | (
        timelines.row[starts[1:]] != timelines.row[starts[:-1]]
    )
    return starts[np.concatenate([[True], apart])], ends[np.concatenate([apart, [True]])]


def find_intervals(
    scores: Array, timelines: Timelines, min_length: Array | int, max_gap: int
) -> Intervals:
    """Sorted and disjoint. `min_length` may differ by row."""
    starts, ends = _runs(scores > FLOOR, timelines, max_gap)
    if not len(starts):
        return Intervals(starts, ends, np.zeros(0))
    peaks = np.maximum.reduceat(scores, starts)
    spans = np.diff(np.concatenate([[0], starts[1:], [len(scores)]]))
    starts, ends = _runs(
        scores > np.repeat(np.maximum(PEAK_SHARE * peaks, FLOOR), spans), timelines, max_gap
    )
    least = min_length if isinstance(min_length, int) else min_length[timelines.row[starts]]
    return Intervals(starts, ends, means(scores, starts, ends))[ends - starts >= least]


def chain(
    steps: list[Intervals],
    lengths: list[int],
    timelines: Timelines,
    max_gap: int,
    within: int | None,
) -> list[Intervals]:
    """Every way through the steps in order: for each step, its interval in each chain.

    Intervals may overlap, so long as each step can have its `length` after the one before.
    Of the chains that share their first and latest interval, only the best goes on.
    """
    picks = [np.arange(len(steps[0]))]
    done = steps[0].starts + lengths[0]  # The earliest that each chain can have got this far.
    total = np.log(steps[0].scores)
    for number, (step, length) in enumerate(zip(steps[1:], lengths[1:], strict=True)):
        last = steps[number][picks[-1]]
        latest = np.minimum(last.ends + max_gap, timelines.ends[timelines.row[last.starts]] - 1)
        low = np.searchsorted(step.ends, done + length)
        counts = (np.searchsorted(step.starts, latest, side="right") - low).clip(0, None)
        if number:  # The first step branches freely: a long interval may open many matches.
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


def _fitted(chosen: list[Intervals], lengths: list[int], within: int | None) -> list[Intervals]:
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
        Intervals(step.starts.clip(start, end - 1), step.ends.clip(start + 1, end), step.scores)
        for step in chosen
    ]
