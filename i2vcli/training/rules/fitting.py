"""Fits the weights and thresholds of a rule file, one at a time. Nothing else in it changes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from i2vcli.errors import I2VError
from i2vcli.progress import progress
from i2vcli.training.rules.scoring import Draft, Scorer

# A `share` is a weight in the table of an `each` family. A number at the end of `any` is a floor.
_CONSTANT = re.compile(
    r"(?i)(?:\b(?P<key>weight|share|over|under): *|\bany: *\[[^#\n]*?, )"
    r"(?P<value>-?\d*\.?\d+)(?=\s*[],}#]|\s*$)",
    re.MULTILINE,
)
WEIGHT_FACTOR, THRESHOLD_SHARE, LEAST_STEP = 1.4, 0.25, 0.05
LEAST_GAIN = 0.03  # In points of mAP. Less is noise.


@dataclass
class Fitted:
    text: str
    changed: int
    before: float  # mAP.
    after: float


def _tries(constant: re.Match[str]) -> Iterator[float]:
    value = float(constant["value"])
    if (constant["key"] or "").lower() in ("over", "under"):
        step = max(THRESHOLD_SHARE * abs(value), LEAST_STEP)
        yield from (value + step, value - step)
    else:
        yield from {min(value * WEIGHT_FACTOR, 1), value / WEIGHT_FACTOR} - {value}


def helps(new: Draft, old: Draft) -> bool:
    """Whether it is better in all, and no worse on either half of the videos."""
    gains = new.precisions - old.precisions
    return bool(gains.mean() > LEAST_GAIN and min(gains[::2].sum(), gains[1::2].sum()) >= 0)


def fit_constants(scorer: Scorer, text: str) -> Fitted:
    first = best = scorer.scored(text)
    count, changed = len(_CONSTANT.findall(text)), 0
    with progress(f"Fitting {scorer.file.name}", count) as done:
        for number in range(count):
            constant = list(_CONSTANT.finditer(best.text))[number]
            head, tail = best.text[: constant.start("value")], best.text[constant.end("value") :]
            for value in () if "#" in head.rpartition("\n")[2] else sorted(_tries(constant)):
                with suppress(I2VError):  # Such as an `over` that has passed its `under`.
                    if helps(
                        draft := scorer.scored(f"{head}{round(value, 3):g}{tail}", best), best
                    ):
                        best, changed = draft, changed + 1
                        break
            done(number + 1)
    return Fitted(best.text, changed, first.precisions.mean(), best.precisions.mean())
