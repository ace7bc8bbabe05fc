"""What the pixels say of one action of one object."""

from dataclasses import dataclass, field

import numpy as np

from i2vcli.backends import Action, Array, RowViews

NOBODY = -1
FAINT = 0.1  # An action whose chance is never above this is not kept.


@dataclass
class Performance:
    action: Action
    seen: RowViews
    chances: Array  # At each of the row's views.
    partners: Array = field(init=False)  # At each, the row that it is done to, or NOBODY.

    def __post_init__(self) -> None:
        self.partners = np.full(len(self.chances), NOBODY)
