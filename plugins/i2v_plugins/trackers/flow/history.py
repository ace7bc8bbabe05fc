"""The times and the camera's motion of a shot's frames, kept segment by segment."""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from i2vcli.backends import Array, CameraPath, Segment


@dataclass
class History:
    size: tuple[int, int]
    starts: list[int] = field(default_factory=list)  # The first new frame of each segment.
    rows: list[Array] = field(default_factory=list)  # For its frames: the time, and the motion.
    keyframes: int = 0

    def add(self, segment: Segment) -> None:
        count = len(segment.camera)
        self.starts.append(segment.keyframe.index + 1 - count)
        self.rows.append(np.c_[segment.times[-count:], segment.camera])
        self.keyframes += 1

    def stretch(self, first: int, end: int) -> tuple[Array, CameraPath]:
        """Of the frames [first, end), counted from `first`."""
        low, high = bisect_right(self.starts, first) - 1, bisect_right(self.starts, end - 1)
        rows = np.concatenate(self.rows[low:high])[
            first - self.starts[low] : end - self.starts[low]
        ]
        return rows[:, 0], CameraPath(rows[:, 1:], *self.size)

    @property
    def end(self) -> int:
        return self.starts[-1] + len(self.rows[-1])

    def frame_before(self, seconds: float) -> int:
        """The start of the segment that holds this time, or of the first."""
        return self.starts[max(bisect_right(self.rows, seconds, key=lambda own: own[0, 0]) - 1, 0)]
