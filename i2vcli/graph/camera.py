"""The background's motion as the graph stores it: [dx, dy, zoom, roll] for each frame.

Points are complex numbers, x + iy, so that a zoom with a roll is one multiplication.
"""

from typing import NamedTuple

import numpy as np

from i2vcli.boxes import Array, centres, sides

STILL = (0.0, 0.0, 1.0, 0.0)
PARALLAX_GRID = (4, 6)  # Rows and columns.


def as_complex(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


class Similarity(NamedTuple):
    """Sends the point p to rotation * p + translation. The rotation's length is a zoom."""

    rotation: complex
    translation: complex

    def inverse(self) -> Similarity:
        return Similarity(1 / self.rotation, -self.translation / self.rotation)

    def drift(self, points: Array) -> Array:
        """How far it moves these points (N, 2)."""
        moves = (self.rotation - 1) * as_complex(points) + self.translation
        return np.stack([moves.real, moves.imag], axis=-1)


class CameraPath:
    """Carries points that are fixed to the background from any frame to any other."""

    def __init__(self, motion: Array, width: float, height: float) -> None:
        self.centre = complex(width, height) / 2
        self.rotation = motion[:, 2] * np.exp(1j * motion[:, 3])
        self.translation = as_complex(motion)

    def poses(self, start: int, end: int) -> tuple[Array, Array]:
        """The rotation and translation that take frame `start` to each frame of [start, end).

        Counted from `start` and not from frame 0, as an hour's zoom would overflow.
        """
        steps = self.rotation[start:end].copy()
        translations = self.translation[start:end] + self.centre * (1 - steps)
        steps[0], translations[0] = 1, 0
        rotation = np.cumprod(steps)
        return rotation, rotation * np.cumsum(translations / rotation)

    def warp(self, boxes: Array, start: int, end: int) -> Array:
        """Where boxes of frame `start` would be in frame `end`, had they not moved."""
        rotation, translation = (
            pose[-1] for pose in self.poses(min(start, end), max(start, end) + 1)
        )
        return (
            moved(boxes, rotation, translation)
            if end >= start
            else moved(boxes, 1 / rotation, -translation / rotation)
        )


def moved(boxes: Array, rotation: Array, translation: Array) -> Array:
    """Boxes whose centres p went to rotation * p + translation, and whose sizes zoomed along."""
    centre = np.asarray(rotation * as_complex(centres(boxes)) + translation)
    half = np.abs(rotation)[..., None] * sides(boxes) / 2
    middle = np.stack([centre.real, centre.imag], axis=-1)
    return np.concatenate([middle - half, middle + half], axis=-1)
