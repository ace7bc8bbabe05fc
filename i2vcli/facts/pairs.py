"""Ordered pairs of objects that are in view together, and near each other at some time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from i2vcli.facts.cells import Cells, ranges
from i2vcli.facts.objects import Objects
from i2vcli.graph.boxes import Array

# The ground is seen at a slant: a size of drop in the picture is about this many in depth.
FORESHORTENING = 3.0
# Pairs whose centres never come this close in the picture, in sizes, have no relations.
NEAR_SIZES = 8.0
# Cells in a batch: enough to hide Python's overhead, few enough to stay in the cache.
BATCH_CELLS = 60_000


class Pairs(Cells):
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
        self.subject = _cells_of(objects, self.subject_rows, self.steps)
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
    def offset(self) -> Array:
        """The subject's place on the ground, seen from the object: right + i * nearer."""
        depth = FORESHORTENING * self.difference(self.objects.ground)
        return self.difference(self.objects.x) + 1j * depth


def _shared(spans: Array, first: Array, second: Array) -> Array:
    start = np.maximum(spans[first, 0], spans[second, 0])
    return np.stack([start, np.minimum(spans[first, 1], spans[second, 1])], axis=1)


def _cells_of(objects: Objects, rows: Array, steps: Array) -> Array:
    starts = objects.starts[rows] + steps[:, 0] - objects.steps[rows, 0]
    return ranges(starts, steps[:, 1] - steps[:, 0])


def near_pairs(objects: Objects, reach: float = NEAR_SIZES) -> Iterator[tuple[int, int, int]]:
    """Rows of the two objects, and how many steps they share."""
    order = np.argsort(objects.frames[:, 0], kind="stable")
    last_rival = np.searchsorted(objects.frames[order, 0], objects.frames[order, 1])
    place = objects.x + 1j * objects.y
    for rank, row in enumerate(order):
        others = order[rank + 1 : last_rival[rank]]
        steps = _shared(objects.steps, np.full(len(others), row), others)
        others, steps = others[steps[:, 1] > steps[:, 0]], steps[steps[:, 1] > steps[:, 0]]
        if len(others):
            mine = _cells_of(objects, np.full(len(others), row), steps)
            theirs = _cells_of(objects, others, steps)
            size = (objects.size[mine] + objects.size[theirs]) / 2
            lengths = steps[:, 1] - steps[:, 0]
            apart = np.abs(place[mine] - place[theirs]) / size
            near = np.minimum.reduceat(apart, np.cumsum(lengths) - lengths) < reach
            yield from ((row, *other) for other in zip(others[near], lengths[near], strict=True))


def pair_batches(objects: Objects) -> Iterator[Pairs]:
    batch, cells = [], 0
    for first, second, steps in near_pairs(objects):
        batch.append((first, second))
        cells += 2 * steps
        if cells >= BATCH_CELLS:
            yield Pairs(objects, *np.array(batch).T)
            batch, cells = [], 0
    if batch:
        yield Pairs(objects, *np.array(batch).T)
