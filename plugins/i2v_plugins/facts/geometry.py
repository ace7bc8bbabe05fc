"""Facts that follow from boxes alone. What things are and do is for rule files to say."""

from collections.abc import Callable, Mapping

import numpy as np

from i2vcli.backends import Array, FactInfo, FactProvider, Rows, over, under

Measure = Callable[[str], Array]


def _stacked(m: Measure, sign: int) -> Array:
    return np.minimum(over(sign * m("upward"), 0.3, 0.1), under(abs(m("rightward")), 0.7, 0.15))


OBJECT_FACTS: dict[str, Callable[[Measure], Array]] = {
    "moving": lambda m: over(m("speed"), 0.3, 0.07),
}

PAIR_FACTS: dict[str, Callable[[Measure], Array]] = {
    "left of": lambda m: under(m("rightward"), -0.4, 0.12),
    "right of": lambda m: over(m("rightward"), 0.4, 0.12),
    "above": lambda m: _stacked(m, 1),
    "below": lambda m: _stacked(m, -1),
    "in front of": lambda m: over(m("nearer"), 0.2, 0.06),
    "behind": lambda m: under(m("nearer"), -0.2, 0.06),
    "next to": lambda m: under(m("distance"), 1.8, 0.25),
    "overlapping": lambda m: under(m("gap"), -0.03, 0.01),
    "inside": lambda m: np.minimum(
        over(m("overlap"), 0.85, 0.04), under(m("size ratio"), 0.9, 0.03)
    ),
    "larger": lambda m: over(m("size ratio"), 1.3, 0.08),
    "taller": lambda m: over(m("height ratio"), 1.2, 0.05),
    "approaching": lambda m: over(m("closing speed"), 0.3, 0.07),
    "receding": lambda m: under(m("closing speed"), -0.3, 0.07),
    "same direction": lambda m: over(m("alignment"), 0.7, 0.08),
    "faster": lambda m: over(m("speed ratio"), 1.4, 0.1),
}


class GeometryFacts(FactProvider):
    """Where two objects are and how they move: `next to`, `approaching`, `moving` and more."""

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        names = [*OBJECT_FACTS, *PAIR_FACTS]
        return {name: FactInfo(about_pairs=name in PAIR_FACTS, reserved=True) for name in names}

    def provide(self, name: str, rows: Rows) -> Array:
        return (OBJECT_FACTS | PAIR_FACTS)[name](rows.measure)
