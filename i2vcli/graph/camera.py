"""The background's motion as the graph stores it: [dx, dy, zoom, roll] for each frame.

Points are complex numbers, x + iy, so that a zoom with a roll is one multiplication.
"""

import numpy as np

from i2vcli.graph.boxes import Array, centres, sides

STILL = (0.0, 0.0, 1.0, 0.0)


def as_complex(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


class CameraPath:
    """Carries points that are fixed to the background from any frame to any other."""

    def __init__(self, motion: Array, width: float, height: float) -> None:
        self.centre = complex(width, height) / 2
        self.turn = motion[:, 2] * np.exp(1j * motion[:, 3])
        self.shift = as_complex(motion)

    def poses(self, start: int, end: int) -> tuple[Array, Array]:
        """A point p of frame `start` is at turn * p + shift in each frame of [start, end).

        Counted from `start` and not from frame 0, as an hour's zoom would overflow.
        """
        steps = self.turn[start:end].copy()
        shifts = self.shift[start:end] + self.centre * (1 - steps)
        steps[0], shifts[0] = 1, 0
        turn = np.cumprod(steps)
        return turn, turn * np.cumsum(shifts / turn)

    def carry(self, boxes: Array, start: int, end: int) -> Array:
        """Where boxes of frame `start` would be in frame `end`, had they not moved."""
        turn, shift = (pose[-1] for pose in self.poses(min(start, end), max(start, end) + 1))
        return moved(boxes, turn, shift) if end >= start else moved(boxes, 1 / turn, -shift / turn)


def moved(boxes: Array, turn: Array, shift: Array) -> Array:
    """Boxes whose centres p went to turn * p + shift, and whose sizes zoomed along."""
    centre = np.asarray(turn * as_complex(centres(boxes)) + shift)
    half = np.abs(turn)[..., None] * sides(boxes) / 2
    middle = np.stack([centre.real, centre.imag], axis=-1)
    return np.concatenate([middle - half, middle + half], axis=-1)
