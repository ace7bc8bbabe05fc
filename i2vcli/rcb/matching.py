"""Scores conditions and matches rules, over all the objects or a batch of pairs at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Protocol

import numpy as np

from i2vcli import backends
from i2vcli.errors import I2VError
from i2vcli.facts.builtin import OBJECT_FACTS, PAIR_FACTS, over, under
from i2vcli.facts.cells import Cells, means
from i2vcli.facts.measures import OBJECT_MEASURES, PAIR_MEASURES
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs, pair_batches
from i2vcli.facts.samples import Samples
from i2vcli.facts.zones import ZONE_FACTS, zone_facts
from i2vcli.graph.boxes import Array
from i2vcli.rcb.base import LEARNED, Entry, RuleBase
from i2vcli.rcb.episodes import Episodes, chain, find_episodes
from i2vcli.rcb.model import Condition, split_role

# The default graph keeps a match if each of its parts scores this much.
CONFIDENT = 0.5
# Without `for`, a step and a static relation must last this long.
STEP_FOR_S, STATIC_FOR_S = 0.2, 0.5
FLICKER_S = 0.2  # A dip this short does not end a step.
# Without `soft`, a threshold is this gradual, as a share of its value.
SOFTNESS, LEAST_SOFT = 0.15, 0.02


class Learned(Protocol):
    """The static model."""

    @property
    def model(self) -> Any: ...

    def embedded(self, model: Any, pairs: Pairs, rows: Array) -> tuple[Samples, Array]: ...

    def scores(self, pairs: Pairs, rows: Array, predicate: str) -> Array:
        """For each cell; 0 outside the rows that are asked for."""


@dataclass
class Matches:
    entry: Entry
    zone: str | None
    spans: Episodes
    weakest: Array  # The least of each match's parts: a geometric mean can hide a failed step.
    steps: list[tuple[str, Episodes]]


class Matcher:
    def __init__(self, base: RuleBase, objects: Objects, learned: Learned | None = None) -> None:
        self.base, self.objects = base, objects
        self.cells: Cells = objects
        self.pairs: Pairs | None = None
        self._solo = self
        self.learned_facts = learned
        self._scores: dict[tuple[str, ...], Array] = {}
        self._label_fits: dict[tuple[str, ...], Array] = {}
        self._labels, self._label_of_row = np.unique(objects.labels, return_inverse=True)

    def for_pairs(self, pairs: Pairs) -> "Matcher":
        matcher = object.__new__(Matcher)
        vars(matcher).update(vars(self), cells=pairs, pairs=pairs, _scores={})
        return matcher

    def match(self, entry: Entry, zone: str | None = None) -> Matches | None:
        """None if the rule is not for any of these labels."""
        rule, cells, clock = entry.rule, self.cells, self.cells.clock
        rows = self.rows_for(entry)
        if not rows.any():
            return None
        if not rule.sequence:
            scores = self._static_scores(entry, zone, rows)
            least = clock.steps(STATIC_FOR_S if rule.for_ is None else rule.for_)
            if rule.for_ is None or self.objects.video.frames == 1:
                least = np.minimum(least, cells.lengths)
            spans = find_episodes(scores, cells, least, clock.steps(rule.max_gap))
            steps = [
                (str(part), Episodes(spans.starts, spans.ends, self._mean(part, zone, spans)))
                for part in rule.while_
            ]
            return Matches(entry, zone, spans, spans.scores, steps)
        chained = self.chains(entry, zone, rows)
        step_scores = np.array([step.scores for step in chained])
        spans = Episodes(chained[0].starts, chained[-1].ends, np.exp(np.log(step_scores).mean(0)))
        steps = [(str(part), step) for part, step in zip(rule.sequence, chained, strict=True)]
        factor = np.full(len(spans), rule.weight)
        for part in rule.while_ if len(spans) else ():
            steps.append(
                (str(part), Episodes(spans.starts, spans.ends, self._mean(part, zone, spans)))
            )
            factor *= steps[-1][1].scores
        factor *= spans.ends - spans.starts >= clock.steps(rule.for_ or 0)
        spans.scores = spans.scores * factor
        return Matches(entry, zone, spans, np.minimum(step_scores.min(0), spans.scores), steps)

    def step_episodes(self, step: Condition, zone: str | None, rows: Array) -> tuple[Episodes, int]:
        """Where a step holds, and how many cells it needs."""
        clock = self.cells.clock
        length = max(clock.steps(STEP_FOR_S if step.for_ is None else step.for_), 1)
        found = find_episodes(self.scores(step, zone), self.cells, length, clock.steps(FLICKER_S))
        return found[rows[self.cells.row[found.starts]]], length

    def chains(
        self, entry: Entry, zone: str | None, rows: Array, upto: int | None = None
    ) -> list[Episodes]:
        rule, clock = entry.rule, self.cells.clock
        rows = rows & (np.diff(self.cells.frames)[:, 0] > 1)  # One frame shows no change.
        found = [self.step_episodes(step, zone, rows) for step in rule.sequence[:upto]]
        within = None if rule.within is None or len(found) < 2 else clock.steps(rule.within)
        steps, lengths = map(list, zip(*found, strict=True))
        return chain(steps, lengths, self.cells, clock.steps(rule.max_gap), within)

    def rows_for(self, entry: Entry) -> Array:
        """Which rows have the labels that the rule asks for."""
        subjects = self._fits(entry.rule.subject)
        if self.pairs is None:
            return subjects
        return (
            subjects[self.pairs.subject_rows]
            & self._fits(entry.rule.object)[self.pairs.object_rows]
        )

    def scores(self, condition: Condition, zone: str | None) -> Array:
        """The condition's score in every cell."""
        scores = self._plain_scores(condition, zone)
        if condition.swap and self.pairs is not None:
            scores = self.pairs.swapped(scores)
        if condition.smooth:
            scores = self.cells.averaged(scores, condition.smooth / 2).clip(0, 1).astype(np.float32)
        if condition.for_:
            clock = self.cells.clock
            held = find_episodes(
                scores, self.cells, clock.steps(condition.for_), clock.steps(FLICKER_S)
            )
            scores = scores * (held.painted(self.cells) > 0)
        return scores if condition.weight == 1 else scores * np.float32(condition.weight)

    def _plain_scores(self, condition: Condition, zone: str | None) -> Array:
        if condition.fact:
            return self.fact(condition.fact, zone)
        if condition.anyone:
            scores = self._solo.with_anyone(condition.anyone, zone)
            return scores if self.pairs is None else scores[self.pairs.subject]
        if condition.measure:
            values = self.measure(condition.measure)
            limits = ((over, condition.over), (under, condition.under))
            parts = [
                side(values, at, condition.soft or max(SOFTNESS * abs(at), LEAST_SOFT))
                for side, at in limits
                if at is not None
            ]
            return reduce(np.minimum, parts)
        if condition.not_:
            return 1 - self.scores(condition.not_, zone)
        if inner := condition.all or condition.any or condition.product:
            join = np.minimum if condition.all else np.maximum if condition.any else np.multiply
            return reduce(join, (self.scores(part, zone) for part in inner))
        return np.full(len(self.cells), condition.score, np.float32)

    def measure(self, name: str) -> Array:
        def compute(bare: str) -> Array:
            if self.pairs is None:
                return OBJECT_MEASURES[bare](self.objects)
            if bare in PAIR_MEASURES:
                return PAIR_MEASURES[bare](self.pairs)
            return self._solo.measure(bare)[self._cells_of(name)]

        return self._cached(("measure", name), compute)

    def fact(self, name: str, zone: str | None = None) -> Array:
        def compute(bare: str) -> Array:
            if self.pairs is not None and not self.base.is_about_pairs(bare):
                return self._solo.fact(bare, zone)[self._cells_of(name)]
            if builtin := OBJECT_FACTS.get(bare) or PAIR_FACTS.get(bare):
                return builtin(self.measure)
            if bare in ZONE_FACTS:
                facts = zone_facts(self.objects, self.base.zones[zone or ""])
                self._scores |= {("fact", key, zone or ""): own for key, own in facts.items()}
                return facts[bare]
            if bare.startswith(LEARNED):
                return self.learned(bare.removeprefix(LEARNED))
            if plugin := self.base.plugin_for(bare):
                return self.from_plugin(plugin)
            inferred = (self._inferred(entry, zone) for entry in self.base.rules_for(bare))
            return reduce(np.maximum, inferred, self._nothing())

        zone = zone if zone and self.base.is_zoned(split_role(name)[1]) else None
        return self._cached(("fact", name, zone or ""), compute)

    def with_anyone(self, name: str, zone: str | None) -> Array:
        def compute(_: str) -> Array:
            best = self._nothing()
            for pairs in pair_batches(self.objects):
                np.maximum.at(best, pairs.subject, self.for_pairs(pairs).fact(name, zone))
            return best

        return self._cached(("anyone", name, zone or ""), compute)

    def from_plugin(self, name: str) -> Array:
        fact: backends.Fact = backends.create("facts", name)
        scores = np.asarray(fact.scores(self.cells), float)
        if scores.shape != (len(self.cells),) or not ((scores >= 0) & (scores <= 1)).all():
            raise I2VError(f'the fact plugin "{name}" must give a score from 0 to 1 for each cell.')
        return scores

    def learned(self, predicate: str) -> Array:
        """Only for the pairs that some rule could use it on."""
        if self.learned_facts is None or self.pairs is None:
            return self._nothing()
        rows = np.any([self.rows_for(e) for e in self.base.learned_uses[predicate]], axis=0)
        return self.learned_facts.scores(self.pairs, rows, predicate)

    def _inferred(self, entry: Entry, zone: str | None) -> Array:
        """A rule's conclusion as a fact for other rules."""
        zone = entry.rule.zone or zone
        if self.pairs is not None and not entry.on_pairs:
            return self._solo._inferred(entry, zone)[self.pairs.subject]
        if entry.rule.sequence or entry.rule.for_:
            found = self.match(entry, zone)
            if found is None:
                return self._nothing()
            scores = Episodes(found.spans.starts, found.spans.ends, found.weakest).painted(
                self.cells
            )
        elif (rows := self.rows_for(entry)).any():
            scores = self._static_scores(entry, zone, rows)
        else:
            return self._nothing()
        if entry.rule.symmetric and self.pairs is not None:
            return np.maximum(scores, self.pairs.swapped(scores))
        return scores

    def _static_scores(self, entry: Entry, zone: str | None, rows: Array) -> Array:
        weights = np.repeat(rows * np.float32(entry.rule.weight), self.cells.lengths)
        return reduce(np.multiply, (self.scores(part, zone) for part in entry.rule.while_), weights)

    def _mean(self, condition: Condition, zone: str | None, spans: Episodes) -> Array:
        if not len(spans):
            return spans.scores
        return means(self.scores(condition, zone), spans.starts, spans.ends)

    def _cached(self, key: tuple[str, ...], compute: Callable[[str], Array]) -> Array:
        if key not in self._scores:
            self._scores[key] = compute(split_role(key[1])[1]).astype(np.float32, copy=False)
        return self._scores[key]

    def _cells_of(self, name: str) -> Array:
        """In a pair's rule, a bare fact about one object is the subject's."""
        assert self.pairs is not None
        return self.pairs.object if split_role(name)[0] == "object" else self.pairs.subject

    def _fits(self, wanted: list[str] | None) -> Array:
        key = tuple(wanted or ())
        if key not in self._label_fits:
            fits = np.array([self.base.accepts(wanted, str(label)) for label in self._labels], bool)
            self._label_fits[key] = fits[self._label_of_row]
        return self._label_fits[key]

    def _nothing(self) -> Array:
        return np.zeros(len(self.cells), np.float32)
