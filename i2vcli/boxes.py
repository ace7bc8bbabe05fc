"""Box maths. A box is [x1, y1, x2, y2] on the last axis; other axes broadcast."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def sides(boxes: Array) -> Array:
    """Widths and heights (..., 2)."""
    return boxes[..., 2:] - boxes[..., :2]


def centres(boxes: Array) -> Array:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def areas(boxes: Array) -> Array:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def intersections(first: Array, second: Array) -> Array:
    width = np.minimum(first[..., 2], second[..., 2]) - np.maximum(first[..., 0], second[..., 0])
    height = np.minimum(first[..., 3], second[..., 3]) - np.maximum(first[..., 1], second[..., 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(first: Array, second: Array) -> Array:
    shared = intersections(first, second)
    return shared / np.maximum(areas(first) + areas(second) - shared, 1e-9)


def covered(first: Array, second: Array) -> Array:
    """The share of `first` that lies within `second`."""
    return intersections(first, second) / np.maximum(areas(first), 1e-9)


def gaps(first: Array, second: Array) -> Array:
    """The space between two boxes. It is negative where they overlap."""
    return np.maximum(first[..., :2] - second[..., 2:], second[..., :2] - first[..., 2:]).max(
        axis=-1
    )


def box_scale(size: ArrayLike) -> Array:
    """[width, height, width, height]: boxes in fractions times this are in pixels."""
    return np.tile(size, 2)


def best_pairs(gains: Array) -> tuple[Array, Array]:
    """The rows and columns of the pairs whose gains add up to the most. No gain is below 0."""
    import lap

    rows, columns = (np.flatnonzero(gains.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return rows, columns
    partners = lap.lapjv(-gains[np.ix_(rows, columns)], extend_cost=True)[1]
    rows, columns = rows[partners >= 0], columns[partners[partners >= 0]]
    is_real = gains[rows, columns] > np.finfo(float).eps
    return rows[is_real], columns[is_real]


def greedy_matches(affinity: Array, least: float) -> dict[int, int]:
    """Pairs rows with columns, surest first. A sure pair is never split to make two poor ones."""
    rows, columns = np.nonzero(affinity >= least)
    pairs, taken = dict[int, int](), set[int]()
    for row, column in np.c_[rows, columns][
        np.argsort(-affinity[rows, columns], kind="stable")
    ].tolist():
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return pairs


def clipped(boxes: Array, width: float, height: float) -> Array:
    return np.clip(boxes, 0, [width, height, width, height])


def interpolated(wanted: Array, known: Array, rows: Array) -> Array:
    """`rows` (K, C), given at the rising positions `known`, at the positions `wanted`."""
    return np.stack([np.interp(wanted, known, column) for column in rows.T], axis=1)


def corner_boxes(centre_and_sides: Array) -> Array:
    centre, half = centre_and_sides[..., :2], centre_and_sides[..., 2:] / 2
    return np.concatenate([centre - half, centre + half], axis=-1)


def hull(points: ArrayLike) -> tuple[float, float, float, float]:
    """The box round points (N, 2)."""
    corners = np.reshape(points, (-1, 2)).astype(float)
    (x1, y1), (x2, y2) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return x1, y1, x2, y2


def rotated(box: ArrayLike, degrees: float) -> tuple[float, float, float, float]:
    """The upright box round one that is turned about its centre."""
    corners = np.array(box, float)
    if degrees:
        cos, sin = np.abs([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        extent = np.array([[cos, sin], [sin, cos]]) @ sides(corners)
        corners = corner_boxes(np.concatenate([centres(corners), extent])).round(6)
    x1, y1, x2, y2 = corners.tolist()
    return x1, y1, x2, y2


def union(first: Array, second: Array) -> Array:
    """The box round both."""
    low, high = np.minimum(first, second)[..., :2], np.maximum(first, second)[..., 2:]
    return np.concatenate([low, high], axis=-1)
