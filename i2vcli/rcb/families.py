"""`each`: one written rule that stands for a family of rules."""

import math
import re
from itertools import product

from i2vcli.validation import Parsed, key_name

MAX_MEMBERS = 2_000
_VARIABLE = re.compile(r"\$(\w+)")


def members(rule: Parsed) -> list[object]:
    """One rule for each combination of values. A value that is a mapping sets several names."""
    key = next((k for k in rule if key_name(k) == "each"), None) if isinstance(rule, dict) else None
    if key is None:
        return [rule]
    choices = rule[key]
    if not isinstance(choices, dict) or not all(isinstance(c, list) for c in choices.values()):
        raise ValueError('"each" maps names to lists, as in `each: {gait: [walk, run]}`.')
    if math.prod(map(len, choices.values())) > MAX_MEMBERS:
        raise ValueError(f'"each" makes over {MAX_MEMBERS:,} rules. Shorten its lists.')
    template = {other: value for other, value in rule.items() if other != key}
    family = []
    for picks in product(*choices.values()):
        values: dict[str, object] = {}
        for name, pick in zip(choices, picks, strict=True):
            values |= pick if isinstance(pick, dict) else {name: pick}
        family.append(_filled(template, {name.lower(): value for name, value in values.items()}))
    return family


def _filled(part: object, values: dict[str, object]) -> object:
    if isinstance(part, dict):
        return {key: _filled(value, values) for key, value in part.items()}
    if isinstance(part, list):
        return [_filled(item, values) for item in part]
    if not isinstance(part, str) or "$" not in part:
        return part

    def value_of(variable: re.Match[str]) -> object:
        if variable[1].lower() not in values:
            raise ValueError(
                f'"{variable[0]}" is not set by "each", which sets {", ".join(values)}.'
            )
        return values[variable[1].lower()]

    whole = _VARIABLE.fullmatch(part)
    return value_of(whole) if whole else _VARIABLE.sub(lambda name: str(value_of(name)), part)
