"""What the detector's answers teach the schedule: where to look, and how soon."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from i2vcli.boxes import Array, areas
from i2vcli.perception.regions import blocks_under
from i2vcli.perception.supervision import Trust

# A block that changed this often, with no object found there, is a clock, a screen or a tree.
RESTLESS, MOST_RESTLESS, CALMING = 2.0, 4.0, 0.15
# Change outside the known objects, against their own area. Below it, they only stir in place.
CALM_SHARE = 0.1
SUDDEN_SHARE = 0.12  # Of the picture. So much change outside them is something large and fast.
SMALL_SIDE, SMALL_COUNT = 0.1, 3  # Of the picture.
MAX_SAVED, MAX_OWED = 4.0, 1.0  # Pictures of the budget.


class _Cover(NamedTuple):
    """The blocks under the known boxes."""

    each: Array
    all: Array
    near: Array


@lru_cache(maxsize=32)  # Each frame asks again, until the next keyframe.
def _cover_of(known: bytes, shape: tuple[int, ...]) -> _Cover:
    boxes = np.frombuffer(known).reshape(-1, 4)
    each = np.array([blocks_under(box[None], shape) for box in boxes], bool).reshape(-1, *shape)
    return _Cover(each, each.any(axis=0), blocks_under(boxes, shape, 2))


@dataclass
class Attention:
    saved: float = 2.0  # What is left of the budget, for moments of doubt.
    restlessness: Array = field(default_factory=lambda: np.zeros((0, 0)))  # For each block.
    known: Array = field(default_factory=lambda: np.zeros((0, 4)))  # Sure boxes, in fractions.
    trust: Trust = field(default_factory=Trust)

    def heeded(self, changed: Array) -> Array:
        if changed.shape != self.restlessness.shape:
            return changed
        return changed & ((self.restlessness < RESTLESS) | self._cover(changed).near)

    def unexplained(self, changed: Array) -> Array:
        return changed & ~self._cover(changed).all

    def is_calm(self, changed: Array) -> bool:
        each = self._cover(changed).each
        area = min(each[(each & changed).any(axis=(1, 2))].sum(axis=(1, 2)), default=0)
        return bool(self.unexplained(changed).sum() < CALM_SHARE * area)

    def _cover(self, changed: Array) -> _Cover:
        return _cover_of(self.known.astype(float).tobytes(), changed.shape)

    def is_sudden(self, changed: Array) -> bool:
        return bool(self.unexplained(changed).mean() > SUDDEN_SHARE)

    def sees_small_things(self) -> bool:
        """Then a shrunk picture would lose some of them."""
        return bool((areas(self.known) < SMALL_SIDE**2).sum() >= SMALL_COUNT)

    def spend(self, pixels: float) -> None:
        self.saved = min(max(self.saved - pixels, -MAX_OWED), MAX_SAVED)

    def learn(self, changed: Array | None, found: Array) -> None:
        """`changed` is None if the camera moved or the shot is new."""
        if changed is not None:
            if changed.shape != self.restlessness.shape:
                self.restlessness = np.zeros(changed.shape)
            in_vain = changed & ~blocks_under(np.vstack([self.known, found]), changed.shape, 2)
            self.restlessness = (self.restlessness + np.where(in_vain, 1, -CALMING)).clip(
                0, MOST_RESTLESS
            )
            self.restlessness[blocks_under(found, changed.shape)] = 0
        self.known = found
