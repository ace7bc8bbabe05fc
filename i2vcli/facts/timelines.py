"""Many timelines laid end to end, so that one array operation serves them all.

A row is one object, or one ordered pair, for as long as it stays in view. It has ten
time steps a second, whatever the frame rate. A position is an index into all rows' time steps.
"""

from functools import cached_property

import numpy as np

from i2vcli.boxes import Array
from i2vcli.graph.model import VideoInfo

STEP_S = 0.1


def ranges(starts: Array, lengths: Array) -> Array:
    """arange(start, start + length) for each, joined."""
    ends = np.cumsum(lengths)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths)


class Clock:
    """Turns frames into steps and back."""

    def __init__(self, video: VideoInfo) -> None:
        self.times, self.ends = video.frame_times(), video.frame_ends()
        self.step_s = max(STEP_S, STEP_S / video.fps)  # A time-lapse has little to sample.

    def steps(self, seconds: float) -> int:
        return round(seconds / self.step_s)

    def step_ranges(self, frames: Array) -> Array:
        spans_s = np.stack([self.times[frames[:, 0]], self.ends[frames[:, 1] - 1]], axis=1)
        steps = np.floor(spans_s / self.step_s + 0.5 + 1e-6).astype(int)
        steps[:, 1] = np.maximum(steps[:, 1], steps[:, 0] + 1)
        return steps

    def frames_at(self, steps: Array) -> Array:
        return np.searchsorted(self.times, steps * self.step_s - 1e-6)


class Timelines:
    def __init__(self, clock: Clock, frames: Array, steps: Array) -> None:
        """`frames` and `steps` (R, 2) are each row's range."""
        self.clock, self.frames, self.steps = clock, frames, steps
        self.lengths = steps[:, 1] - steps[:, 0]
        self.ends = np.cumsum(self.lengths)
        self.starts = self.ends - self.lengths
        self.row = np.repeat(np.arange(len(steps)), self.lengths)
        self._neighbours: dict[int, tuple[Array, Array]] = {}

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def opens_row(self) -> Array:
        return np.diff(self.row, prepend=-1) != 0

    def frame_ranges(self, starts: Array, ends: Array) -> Array:
        """The frames (K, 2) of ranges of time steps, each within one row."""
        rows = self.row[starts]
        low, high = self.frames[rows].T
        to_step = self.steps[rows, 0] - self.starts[rows]
        first = np.where(starts == self.starts[rows], low, self.clock.frames_at(starts + to_step))
        last = np.where(ends == self.ends[rows], high, self.clock.frames_at(ends + to_step))
        first = first.clip(low, high - 1)
        return np.stack([first, last.clip(first + 1, high)], axis=1)

    def positions_at(self, rows: Array, frames: Array) -> Array:
        """The position in each row at which its frame is shown."""
        steps = np.floor(self.clock.times[frames] / self.clock.step_s + 1e-6).astype(int)
        return self.starts[rows] + (steps - self.steps[rows, 0]).clip(0, self.lengths[rows] - 1)

    def neighbours(self, reach_s: float) -> tuple[Array, Array]:
        """For each position, those this long before and after it, or else its row's ends."""
        reach = max(self.clock.steps(reach_s), 1)
        if reach not in self._neighbours:
            position = np.arange(len(self))
            self._neighbours[reach] = (
                np.maximum(position - reach, self.starts[self.row]),
                np.minimum(position + reach, self.ends[self.row] - 1),
            )
        return self._neighbours[reach]

    def averaged(self, values: Array, reach_s: float) -> Array:
        before, after = self.neighbours(reach_s)
        return means(values, before, after + 1)

    def rate(self, values: Array, reach_s: float) -> Array:
        """Change per second. A row of one time step has none."""
        before, after = self.neighbours(reach_s)
        change = (values[after] - values[before]) / (np.maximum(after - before, 1))
        return self.averaged(change / self.clock.step_s, reach_s / 2)


def means(values: Array, starts: Array, ends: Array) -> Array:
    totals = np.concatenate([[0], np.cumsum(values, dtype=float)])
    return (totals[ends] - totals[starts]) / (ends - starts)
