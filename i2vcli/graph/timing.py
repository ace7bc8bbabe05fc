"""From frame numbers to seconds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from i2vcli.boxes import Array


class Timed:
    """What a graph's video and its outline share."""

    __slots__ = ()
    if TYPE_CHECKING:
        fps: float
        frames: int
        cuts: list[int]
        timestamps: list[float] | None

    def frame_times(self) -> Array:
        """When each frame starts, and when the last one ends (frames + 1,), in seconds."""
        if not self.timestamps:
            return np.arange(self.frames + 1) / self.fps
        return np.append(self.timestamps, self.frame_ends()[-1])

    def frame_ends(self) -> Array:
        """When each frame ends (frames,). The last of a shot does not last through a pause."""
        if not self.timestamps:
            return np.arange(1, self.frames + 1) / self.fps
        starts = np.array(self.timestamps)
        usual_s = np.median(np.diff(starts)) if self.frames > 1 else 1 / self.fps
        ends = np.append(starts[1:], np.inf)
        last = np.array([cut for cut in [*self.cuts, self.frames] if 0 < cut <= self.frames]) - 1
        ends[last] = np.minimum(ends[last], starts[last] + usual_s)
        return ends

    def seconds(self, frames: ArrayLike) -> Array:
        """The start and end (N, 2) of ranges of frames (N, 2)."""
        first, end = np.reshape(frames, (-1, 2)).astype(int).clip(max=self.frames).T
        starts = self.frame_times()[first]
        return np.stack([starts, np.maximum(np.append(0, self.frame_ends())[end], starts)], axis=1)


def covered_length(spans: Iterable[tuple[float, float]], start: float, end: float) -> float:
    """How much of the time from `start` to `end` these spans cover. Shared time counts once."""
    total, reached = 0.0, start
    for first, last in sorted(spans):
        total, reached = total + max(min(last, end) - max(first, reached), 0), max(reached, last)
    return total
