"""Patterns over subject, predicate and object, such as `person * bicycle`."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache, partial
from itertools import combinations
from typing import Protocol

from i2vcli.errors import UsageError
from i2vcli.graph.grammar import third_person, worn_and_carried
from i2vcli.graph.rows import Event
from i2vcli.graph.timing import Timed
from i2vcli.names import canonical
from i2vcli.vocabulary import kinds_of, shipped_groups

MAX_WORDS = 24
IN_VIEW = "in view"  # All that is said of an object that has no relation.
Reading = tuple[str, str, str]
Names = tuple[str, ...]


class Thing(Protocol):
    """A track, from a whole graph or from its outline."""

    id: int
    label: str
    score: float
    frames: tuple[int, int]
    kind: str | None
    attributes: dict[str, str]


class Queried[Found: Event](Protocol):
    """A whole graph, or its outline."""

    groups: dict[str, list[str]]

    @property
    def video(self) -> Timed: ...
    @property
    def objects(self) -> Sequence[Thing]: ...
    @property
    def events(self) -> Sequence[Found]: ...


@dataclass
class Trait:
    """That an object is in view, or has an attribute, in the form of a relation."""

    subject: int
    frames: tuple[int, int]
    seconds: tuple[float, float]
    score: float
    predicate: str
    object: int | None = None
    zone: str | None = None
    symmetric: bool = False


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


def _names_of(label: str, groups: Mapping[str, Collection[str]]) -> set[str]:
    """`sports ball` also answers to `ball` and to `plaything`."""
    return kinds_of(label, groups) | {canonical(label).rpartition(" ")[2]}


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

    def matching[Found: Event](self, graph: Queried[Found]) -> list[Found | Trait]:
        """Its relations that match; then attributes, and objects that no such relation names."""
        groups = shipped_groups()
        groups = groups | {k: [*groups.get(k, ()), *held] for k, held in graph.groups.items()}
        names_of = cache(partial(_names_of, groups=groups))
        names: dict[int | None, Names] = {
            track.id: self._names(track, names_of) for track in graph.objects
        }

        @cache
        def says(who: Names, predicate: str, whom: Names) -> bool:
            ways = [(predicate, whom or ("",))]
            words = predicate.split()
            for cut in range(1, 0 if whom else len(words)):  # `play guitar` holds its thing.
                ways.append((" ".join(words[:cut]), tuple(names_of(" ".join(words[cut:])))))
            return any(
                _fits(verb, said, third_person(said)) and _fits(part, *who) and _fits(other, *thing)
                for part, verb, other in self._readings
                for said, thing in ways
            )

        def matches(relation: Event) -> bool:
            who, whom = names[relation.subject], names.get(relation.object, ())
            zone = (relation.zone,) if relation.zone else ()
            return self._passes_filters(relation) and (
                says(who, relation.predicate, whom + zone)
                or (relation.symmetric and says(whom, relation.predicate, who + zone))
            )

        found: list[Found | Trait] = [*filter(matches, graph.events)]
        related = {id for relation in found for id in (relation.subject, relation.object)}
        said = {(relation.subject, relation.predicate.split(" ")[0]) for relation in found}
        bare = [part for part, *rest in self._readings if part != "*" and rest == ["*", "*"]]
        in_view = graph.video.seconds([track.frames for track in graph.objects]).round(3).tolist()
        for track, seconds in zip(graph.objects, in_view, strict=True):
            trait = partial(Trait, track.id, track.frames, tuple(seconds), track.score)
            if any(_fits(part, *names[track.id]) for part in bare):
                if track.id not in related and self._passes_filters(alone := trait(IN_VIEW)):
                    found.append(alone)
            elif not says(names[track.id], "", ()):  # The pattern asks for more than any relation.
                worn = (
                    p for p in worn_and_carried(track.attributes) if (track.id, p[0]) not in said
                )
                found += filter(matches, (trait(" ".join(pair)) for pair in worn))
        return found

    def _names(self, track: Thing, names_of: Callable[[str], set[str]]) -> Names:
        names = names_of(track.label) | (names_of(track.kind) if track.kind else set())
        if colour := track.attributes.get("colour"):
            names |= {f"{colour} {name}" for name in names}
        return tuple(sorted(names | {f"{name} {track.id}" for name in names if self._by_id}))

    def _passes_filters(self, event: Event) -> bool:
        start, end = event.seconds
        lasts = self.min_duration - 1e-6 <= end - start <= self.max_duration + 1e-6
        return lasts and event.score >= self.min_score and start < self.end and end > self.start
