"""Ordered pairs of objects that are in view together, and near each other at some time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from i2vcli.boxes import Array, gaps
from i2vcli.facts.objects import Objects
from i2vcli.facts.timelines import Timelines, ranges
from i2vcli.graph.model import SCENE

# Pairs whose centres never come this close in the picture, in sizes, have no relations.
NEAR_SIZES = 8.0
# Time steps in a batch: enough to hide Python's overhead, few enough to stay in the cache.
BATCH_STEPS = 60_000
BLOCK_STEPS, SWEEP_PAIRS = 30, 1_000_000


class Pairs(Timelines):
    """The second half of the rows is the first half with subject and object swapped."""

    def __init__(self, objects: Objects, first: Array, second: Array) -> None:
        self.objects = objects
        self.subject_rows = np.concatenate([first, second])
        self.object_rows = np.concatenate([second, first])
        super().__init__(
            objects.clock,
            _shared(objects.frames, self.subject_rows, self.object_rows),
            _shared(objects.steps, self.subject_rows, self.object_rows),
        )
        self.subject = _positions_of(objects, self.subject_rows, self.steps)
        self.object = self.swapped(self.subject)

    def swapped(self, values: Array) -> Array:
        return np.roll(values, len(self) // 2, axis=0)

    def difference(self, values: Array) -> Array:
        """The subject's value minus the object's, in the pair's mean size."""
        return (values[self.subject] - values[self.object]) / self.size

    def ratio(self, values: Array) -> Array:
        return values[self.subject] / values[self.object]

    @cached_property
    def size(self) -> Array:
        return (self.objects.size[self.subject] + self.objects.size[self.object]) / 2

    @cached_property
    def gap(self) -> Array:
        """Between the two boxes, in the pair's mean size. Negative where they overlap."""
        return gaps(self.objects.boxes[self.subject], self.objects.boxes[self.object]) / self.size

    @cached_property
    def offset(self) -> Array:
        """The subject's place on the ground, seen from the object: right + i * nearer."""
        depth = self.objects.foreshortening * self.difference(self.objects.ground)
        return self.difference(self.objects.x) + 1j * depth


def _shared(spans: Array, first: Array, second: Array) -> Array:
    start = np.maximum(spans[first, 0], spans[second, 0])
    return np.stack([start, np.minimum(spans[first, 1], spans[second, 1])], axis=1)


def _positions_of(objects: Objects, rows: Array, steps: Array) -> Array:
    starts = objects.starts[rows] + steps[:, 0] - objects.steps[rows, 0]
    return ranges(starts, steps[:, 1] - steps[:, 0])


def _neighbours(objects: Objects, reach: float) -> Array:
    """Rows (K, 2) that may come within reach, found by a sweep in each block of time."""
    block = ranges(objects.steps[:, 0], objects.lengths) // BLOCK_STEPS
    starts = np.flatnonzero(objects.opens_row | (np.diff(block, prepend=-1) != 0))
    places, margin = np.stack([objects.x, objects.y], axis=1), reach / 2 * objects.size[:, None]
    low = np.minimum.reduceat(places - margin, starts)
    high = np.maximum.reduceat(places + margin, starts)
    shift = block[starts] * (high.max() - low.min() + 1)  # Lays the blocks side by side.
    order = np.argsort(low[:, 0] + shift)
    low, high, shift, rows = low[order], high[order], shift[order], objects.row[starts[order]]
    after = np.arange(1, len(order) + 1)
    counts = np.searchsorted(low[:, 0] + shift, high[:, 0] + shift) - after
    found = []
    for some in np.array_split(after - 1, counts.sum() // SWEEP_PAIRS + 1):
        first, second = np.repeat(some, counts[some]), ranges(after[some], counts[some])
        meet = (low[first, 1] < high[second, 1]) & (low[second, 1] < high[first, 1])
        pair = np.sort([rows[first[meet]], rows[second[meet]]], axis=0)
        found.append(np.unique(pair[0] * len(objects.lengths) + pair[1]))
    return np.stack(np.divmod(np.unique(np.concatenate(found)), len(objects.lengths)), axis=1)


def near_pairs(objects: Objects, reach: float = NEAR_SIZES) -> Iterator[tuple[int, int, int]]:
    """Rows of the two objects, and how many steps they share."""
    if not len(objects):
        return
    rows = _neighbours(objects, reach)
    rows = rows[(np.array(objects.labels) != SCENE)[rows].all(axis=1)]
    for spans in (objects.frames, objects.steps):
        rows = rows[np.diff(_shared(spans, *rows.T))[:, 0] > 0]
    every = _shared(objects.steps, *rows.T)
    pieces = np.diff(every).sum() // BATCH_STEPS + 1
    for some, steps in zip(
        np.array_split(rows, pieces), np.array_split(every, pieces), strict=True
    ):
        mine, theirs = (_positions_of(objects, own, steps) for own in some.T)
        size, lengths = (objects.size[mine] + objects.size[theirs]) / 2, np.diff(steps)[:, 0]
        apart = np.hypot(*(axis[mine] - axis[theirs] for axis in (objects.x, objects.y))) / size
        near = np.minimum.reduceat(apart, np.cumsum(lengths) - lengths) < reach
        yield from zip(*some[near].T, lengths[near], strict=True)


def pair_batches(objects: Objects) -> Iterator[Pairs]:
    batch, steps_in_batch = [], 0
    for first, second, steps in near_pairs(objects):
        batch.append((first, second))
        steps_in_batch += 2 * steps
        if steps_in_batch >= BATCH_STEPS:
            yield Pairs(objects, *np.array(batch).T)
            batch, steps_in_batch = [], 0
    if batch:
        yield Pairs(objects, *np.array(batch).T)
