"""Carries boxes through a segment by the optical flow of points on them."""

from itertools import pairwise

import numpy as np

from i2v_plugins.trackers.flow.keyframes import Sample
from i2vcli.graph.boxes import Array, centres, sides
from i2vcli.graph.camera import as_complex
from i2vcli.video.motion import background_motion, corners, follow_points

# Near the middle, and high up: a box's edges show background, and legs swing.
_GRID = np.stack(np.meshgrid([0.35, 0.5, 0.65], [0.18, 0.32, 0.46, 0.6]), axis=-1).reshape(-1, 2)
MIN_POINTS = 3
# A coarse search follows fast motion, but in a smaller box it sees only background.
LARGE_PIXELS = 70

Step = tuple[complex, complex]  # The background's turn and shift from one sample to the next.


def camera_steps(samples: list[Sample], boxes: Array) -> list[Step]:
    """`boxes` are the objects at the first sample: a large one must not pass for background."""
    points = corners(samples[0].grey, boxes)
    plenty = len(points) * 0.6
    steps = []
    for before, after in pairwise(samples):
        if len(points) < plenty:  # A fast pan has taken them out of view.
            points = corners(before.grey, boxes)
        turn, shift, points = background_motion(before.grey, after.grey, points)
        steps.append((turn, shift))
    return steps


def reversed_steps(steps: list[Step]) -> list[Step]:
    return [(1 / turn, -shift / turn) for turn, shift in reversed(steps)]


def carry(samples: list[Sample], steps: list[Step], boxes: Array, velocities: Array) -> Array:
    """The path (S, N, 4) of boxes (N, 4) from the first sample on, in either direction of time.

    `velocities` (N, 2), in pixels a second against the background, start the search, and move a
    box that has no points to follow.
    """
    path = [boxes]
    for (before, after), (turn, shift) in zip(pairwise(samples), steps, strict=True):
        elapsed_s = after.seconds - before.seconds
        drift = (turn - 1) * as_complex(centres(boxes)) + shift
        camera = np.stack([drift.real, drift.imag], axis=1)
        moves = camera + velocities * elapsed_s
        points = boxes[:, None, :2] + sides(boxes)[:, None] * _GRID
        usable = ~_behind_another(points, boxes)
        guesses = points + moves[:, None]
        flow = np.full(points.shape, np.nan)
        large = sides(boxes).min(axis=1, keepdims=True) > LARGE_PIXELS
        for chosen, levels in ((usable & ~large, 2), (usable & large, 4)):
            found, ok = follow_points(
                before.grey, after.grey, points[chosen], guesses[chosen], levels
            )
            flow[chosen] = np.where(ok[:, None], found - points[chosen], np.nan)
        counts = (~np.isnan(flow[..., 0])).sum(axis=1)
        # NaN sorts last, so this is the median of the points that were found.
        ranked, rows = np.sort(flow, axis=1), np.arange(len(boxes))
        median = (ranked[rows, (counts - 1) // 2] + ranked[rows, counts // 2]) / 2
        moves = np.where(counts[:, None] >= MIN_POINTS, median, moves)
        velocities = (velocities + (moves - camera) / elapsed_s) / 2
        boxes = boxes + np.tile(moves, 2)
        path.append(boxes)
    return np.stack(path)


def _behind_another(points: Array, boxes: Array) -> Array:
    """Points (N, P, 2) that lie on a nearer box. A much taller one may be carrying this one."""
    margin = sides(boxes) * [0.1, 0]
    low, high = boxes[:, :2] + margin, boxes[:, 2:] - margin
    x, y = points[..., 0, None], points[..., 1, None]
    within = (x > low[:, 0]) & (x < high[:, 0]) & (y > low[:, 1]) & (y < high[:, 1])
    heights = sides(boxes)[:, 1]
    nearer = (boxes[:, 3] > boxes[:, 3, None]) & (heights < 2 * heights[:, None])
    return (within & nearer[:, None]).any(axis=2)
