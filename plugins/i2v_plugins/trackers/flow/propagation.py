"""Carries boxes through a segment by the optical flow of points on them."""

from itertools import pairwise

import numpy as np

from i2vcli.backends import Array, Sample, Similarity, centres, follow_points, sides

# Near the middle, and high up: a box's edges show background, and legs swing.
_GRID = np.stack(np.meshgrid([0.35, 0.5, 0.65], [0.18, 0.32, 0.46, 0.6]), axis=-1).reshape(-1, 2)
MIN_POINTS = 3
# A coarse search follows fast motion, but in a smaller box it sees only background.
LARGE_PIXELS = 70


def propagate(
    samples: list[Sample], steps: list[Similarity], boxes: Array, velocities: Array
) -> Array:
    """The path (S, N, 4) of boxes (N, 4) from the first sample on, in either direction of time.

    `velocities` (N, 2), in pixels a second against the background, start the search, and move a
    box that has no points to follow.
    """
    path = [boxes]
    for (before, after), motion in zip(pairwise(samples), steps, strict=True):
        elapsed_s = after.seconds - before.seconds
        camera = motion.drift(centres(boxes))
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
