"""Counts which static relations follow one another under each dynamic one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from i2vcli.graph.benchmark_words import vocabulary_of
from i2vcli.graph.model import SceneGraph
from i2vcli.names import canonical
from i2vcli.tracks.vidvrd import merged_pieces

MAX_GAP_S = 1.0
RULES_PER_PREDICATE = 12
POOLED = ("beneath", "toward", "away", "past")  # With the built-in facts, these may follow a gait.


class Span(NamedTuple):
    start_s: float
    end_s: float
    predicate: str
    gait: str | None = None


@dataclass
class History:
    """All that is labelled of one ordered pair in one video."""

    static: list[Span] = field(default_factory=list)
    dynamic: list[Span] = field(default_factory=list)
    max_gap_s: float = MAX_GAP_S


@dataclass
class Pattern:
    predicate: str
    sequence: tuple[str, ...]
    support: int  # Pairs that show the sequence under the predicate.
    confidence: float  # Their share of the pairs that show the sequence at all.
    gaits: list[str]  # The pattern holds for each: `past` stands for `walk past` and `run past`.


def histories(
    graph: SceneGraph, gaits: Collection[str], pooled: Collection[str]
) -> Iterable[History]:
    verbs = {relation.predicate for relation in graph.relations}
    words = None if graph.made_with.i2v else vocabulary_of((), verbs)
    by_pair: dict[object, History] = defaultdict(History)
    for relation in merged_pieces(graph.relations):
        if relation.object is not None:
            name = (words.our_predicate if words else canonical)(relation.predicate)
            dynamic = relation.kind == "dynamic" or (words and words.is_dynamic(name))
            gait, _, rest = name.partition(" ")  # Labels are too sparse to count by gait.
            parts = (rest, gait) if words and gait in gaits and rest in pooled else (name, None)
            history = by_pair[relation.subject, relation.object]
            (history.dynamic if dynamic else history.static).append(Span(*relation.seconds, *parts))
    return by_pair.values()


def _chains(history: History) -> Iterator[tuple[Span, ...]]:
    """Two or three static relations, each starting and ending after the one before."""
    spans = sorted(history.static, key=lambda span: span[:3])
    successors = defaultdict(list)
    for index, span in enumerate(spans):
        for later in (spans[n] for n in range(index + 1, len(spans))):
            if later.start_s > span.end_s + history.max_gap_s:
                break
            moves_on = later.start_s > span.start_s and later.end_s > span.end_s
            if moves_on and later.predicate != span.predicate:
                successors[span].append(later)
    for first in spans:
        for second in successors[first]:
            yield first, second
            yield from ((first, second, third) for third in successors[second])


def mine(labelled: Iterable[History], min_support: int, min_confidence: float) -> list[Pattern]:
    seen: Counter[tuple[str, ...]] = Counter()
    under: Counter[tuple[str, tuple[str, ...]]] = Counter()
    gaits: dict[str, set[str]] = defaultdict(set)
    for history in labelled:
        for event in history.dynamic:
            gaits[event.predicate] |= {event.gait} if event.gait else set()
        sequences, explained = set(), set()
        for chain in _chains(history):
            sequences.add(sequence := tuple(span.predicate for span in chain))
            explained |= {
                (event.predicate, sequence)
                for event in history.dynamic
                if all(span.start_s < event.end_s and event.start_s < span.end_s for span in chain)
            }
        seen.update(sequences)
        under.update(explained)
    ranked = sorted(
        (
            Pattern(*key, support, support / seen[key[1]], sorted(gaits[key[0]]))
            for key, support in under.items()
        ),
        key=lambda p: (p.predicate, -p.confidence * p.support, p.sequence),
    )
    kept: dict[str, list[Pattern]] = defaultdict(list)
    for pattern in ranked:
        if pattern.support >= min_support and pattern.confidence >= min_confidence:
            kept[pattern.predicate].append(pattern)
    return [pattern for best in kept.values() for pattern in best[:RULES_PER_PREDICATE]]
