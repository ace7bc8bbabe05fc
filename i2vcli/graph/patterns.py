"""Patterns over subject, predicate and object, such as `person * bicycle`."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from itertools import combinations
from typing import TypeVar

from i2vcli.errors import UsageError
from i2vcli.graph.rows import Event
from i2vcli.names import canonical

MAX_WORDS = 24
Found = TypeVar("Found", bound=Event)
Reading = tuple[str, str, str]


def _readings(pattern: str) -> list[Reading]:
    """Names have several words, so without commas every way to divide the words is tried."""
    pattern = re.sub(r"\s*\|\s*", "|", pattern)
    if "," in pattern:
        parts = [canonical(part) or "*" for part in pattern.split(",")] + ["*"]
        if len(parts) > 4:
            raise UsageError(f'"{pattern}" has over three parts. Write subject, predicate, object.')
        return [(parts[0], parts[1], parts[2])]
    words = [canonical(word) for word in pattern.split()]
    if not 0 < len(words) <= MAX_WORDS:
        raise UsageError(f'a pattern has 1 to {MAX_WORDS} words, such as "person * bicycle".')

    def joined(start: int, end: int) -> str:
        return " ".join(words[start:end]) or "*"

    count = len(words)
    cuts = list(combinations(range(count + 1), 2))
    if "*" in words and count > 1:  # `person *` must not be read as `* person *`, or the like.
        cuts = [(a, b) for a, b in cuts if a and (b < count or count == 2 or "*" not in words[1:])]
    alone = [] if "*" in words else [(joined(0, count), "*", "*"), ("*", "*", joined(0, count))]
    return [(joined(0, a), joined(a, b), joined(b, count)) for a, b in cuts] + alone


@cache
def _fits(part: str, *names: str) -> bool:
    choices = "|".join(translate(choice.replace("[", "[[]")) for choice in part.split("|"))
    return any(re.match(choices, canonical(name)) for name in names)


@dataclass
class Query:
    """A relation matches if it overlaps the time from `start` to `end`. Times are in seconds."""

    pattern: str = "*"
    min_score: float = 0.0
    min_duration: float = 0.0
    max_duration: float = math.inf
    start: float = 0.0
    end: float = math.inf

    def __post_init__(self) -> None:
        self._readings = _readings(self.pattern)
        self._by_id = any(character.isdigit() for character in self.pattern)
        self._verdicts: dict[object, bool] = {}

    def matching(self, relations: Iterable[Found], labels: Mapping[int, str]) -> Iterator[Found]:
        names: dict[int | None, tuple[str, ...]] = {
            id: (label, f"{label} {id}") if self._by_id else (label,)
            for id, label in labels.items()
        }
        for relation in relations:
            start, end = relation.seconds
            lasts = self.min_duration - 1e-6 <= end - start <= self.max_duration + 1e-6
            if lasts and relation.score >= self.min_score and start < self.end and end > self.start:
                who, whom = names[relation.subject], names.get(relation.object, ())
                zone = (relation.zone,) if relation.zone else ()
                if self._says(who, relation.predicate, whom + zone or ("",)) or (
                    relation.symmetric and self._says(whom, relation.predicate, who + zone)
                ):
                    yield relation

    def _says(self, who: tuple[str, ...], predicate: str, whom: tuple[str, ...]) -> bool:
        if (key := (who, predicate, whom)) not in self._verdicts:
            self._verdicts[key] = any(
                _fits(verb, predicate) and _fits(subject, *who) and _fits(other, *whom)
                for subject, verb, other in self._readings
            )
        return self._verdicts[key]
