"""What the detector's answers teach the schedule: where to look, and how soon."""

from dataclasses import dataclass, field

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


@dataclass
class Attention:
    saved: float = 2.0  # What is left of the budget, for moments of doubt.
    restlessness: Array = field(default_factory=lambda: np.zeros((0, 0)))  # For each block.
    known: Array = field(default_factory=lambda: np.zeros((0, 4)))  # Sure boxes, in fractions.
    trust: Trust = field(default_factory=Trust)

    def heeded(self, changed: Array) -> Array:
        if changed.shape != self.restlessness.shape:
            return changed
        return changed & (
            (self.restlessness < RESTLESS) | blocks_under(self.known, changed.shape, 2)
        )

    def unexplained(self, changed: Array) -> Array:
        return changed & ~blocks_under(self.known, changed.shape)

    def is_calm(self, changed: Array) -> bool:
        stirring = (blocks_under(box[None], changed.shape) for box in self.known)
        area = min((own.sum() for own in stirring if (own & changed).any()), default=0)
        return bool(self.unexplained(changed).sum() < CALM_SHARE * area)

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
