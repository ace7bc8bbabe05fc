"""Times as people type them."""

import math
import re
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from i2vcli.errors import UsageError

_UNITS = {"ms": 0.001, "": 1, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60}
_UNITS |= {"m": 60, "h": 3600, "hour": 3600, "d": 86_400, "day": 86_400}


def parse_seconds(value: object) -> float:
    """`2`, `2s`, `500 ms`, `1.5min` or `1:30`, in seconds."""
    if isinstance(value, int | float) and 0 <= value < math.inf:
        return float(value)
    text = str(value).strip().lower()
    if re.fullmatch(r"(\d{1,6}:){1,2}\d{1,6}(\.\d+)?", text):
        return sum(float(part) * 60**n for n, part in enumerate(reversed(text.split(":"))))
    if typed := re.fullmatch(
        r"(\d{1,12}\.?\d*|\.\d+) *(|ms|s|m|h|d|(?:sec|second|min|minute|hour|day)s?)", text
    ):
        return float(typed[1]) * _UNITS[typed[2] if typed[2] in _UNITS else typed[2][:-1]]
    raise ValueError(f'"{value}" is not a time. Write it as 2s, 0.5s, 500ms, 3min or 1:30')


def seconds_in(flag: str, value: object) -> float:
    try:
        return parse_seconds(value)
    except ValueError as error:
        raise UsageError(f"{flag}: {error}.") from error


Seconds = Annotated[
    float, BeforeValidator(parse_seconds), WithJsonSchema({"type": ["number", "string"]})
]
