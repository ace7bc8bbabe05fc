"""Scores conditions and matches rules, over all the objects or a batch of pairs at once."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from i2vcli.backends import Goal, Matches
from i2vcli.boxes import Array
from i2vcli.facts.intervals import Intervals, chain, find_intervals
from i2vcli.facts.measures import over, under
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs, pair_batches
from i2vcli.facts.store import FactSources, FactStore
from i2vcli.facts.timelines import means
from i2vcli.facts.views import Views
from i2vcli.names import split_role
from i2vcli.rcb.base import CompiledRule, RuleBase
from i2vcli.rcb.model import Condition
from i2vcli.rcb.rows import RowFilter
from i2vcli.video.crops import Crops

# The default graph keeps a match if each of its parts scores this much.
CONFIDENT = 0.5
# Without `for`, a step and a static relation must last this long.
STEP_FOR_S, STATIC_FOR_S = 0.2, 0.5
FLICKER_S = 0.2  # A dip this short does not end a step.
# Without `soft`, a threshold is this gradual, as a share of its value.
SOFTNESS, LEAST_SOFT = 0.15, 0.02


class Matcher:
    def __init__(
        self, base: RuleBase, facts: FactStore, rows: RowFilter, solo: Matcher | None = None
    ) -> None:
        self.base, self.facts, self._rows, self._parent = base, facts, rows, solo
        self.objects, self.pairs, self.timelines = facts.objects, facts.pairs, facts.timelines
        self._inferred_scores: dict[tuple[str, str, str | None], Array] = {}

    @classmethod
    def of(
        cls,
        base: RuleBase,
        objects: Objects,
        crops: Crops | None = None,
        views: Views | None = None,
        *,
        with_models: bool = True,
    ) -> Matcher:
        """For rules about one object. `for_pairs` gives one for rules about two."""
        rows = RowFilter(base, objects, with_models=with_models)
        words = (base.zones, base.lexicon, rows.for_fact)
        facts = FactStore(FactSources(base.facts, objects, *words, crops or Crops(), views))
        return cls(base, facts, rows)

    @property
    def _solo(self) -> Matcher:
        return self._parent or self

    def for_pairs(self, pairs: Pairs) -> Matcher:
        return Matcher(self.base, self.facts.for_pairs(pairs), self._rows, self._solo)

    def batches(self) -> Iterator[Matcher]:
        """This one, and then one for each batch of pairs."""
        yield self
        yield from map(self.for_pairs, pair_batches(self.objects))

    def goal(self, entry: CompiledRule) -> Goal:
        rule, match = entry.rule, partial(self._in_each_zone, entry)
        about = (rule.infer, bool(rule.sequence), entry.zoned, self.rows_for(entry))
        return Goal(*about, match, self._of_subject)

    def _of_subject(self, name: str) -> Array | None:
        base = self.base
        is_own = base.rules_for(name) and not (base.is_about_pairs(name) or base.is_zoned(name))
        return self.fact(name) if is_own else None

    def _in_each_zone(self, entry: CompiledRule) -> Iterator[Matches]:
        return filter(None, (self.match(entry, zone) for zone in self.base.zones_of(entry)))

    def match(self, entry: CompiledRule, zone: str | None = None) -> Matches | None:
        """None if the rule is not for any of these labels."""
        rule, timelines, clock = entry.rule, self.timelines, self.timelines.clock
        rows = self.rows_for(entry)
        if not rows.any() or self._holds_nowhere(entry):
            return None
        if not rule.sequence:
            scores = self._static_scores(entry, zone, rows)
            least: Array | int = clock.steps(STATIC_FOR_S if rule.for_ is None else rule.for_)
            if rule.for_ is None or self.objects.video.frames == 1:
                least = np.minimum(least, timelines.lengths)
            spans = find_intervals(scores, timelines, least, clock.steps(rule.max_gap))
            steps = [
                (str(part), Intervals(spans.starts, spans.ends, self._mean(part, zone, spans)))
                for part in rule.while_
            ]
            return Matches(entry.name, spans, spans.scores, steps, zone)
        chained = self.chains(entry, zone, rows)
        step_scores = np.array([step.scores for step in chained])
        spans = Intervals(chained[0].starts, chained[-1].ends, np.exp(np.log(step_scores).mean(0)))
        steps = [(str(part), step) for part, step in zip(rule.sequence, chained, strict=True)]
        factor = np.full(len(spans), rule.weight)
        for part in rule.while_ if len(spans) else ():
            steps.append(
                (str(part), Intervals(spans.starts, spans.ends, self._mean(part, zone, spans)))
            )
            factor *= steps[-1][1].scores
        factor *= spans.ends - spans.starts >= clock.steps(rule.for_ or 0)
        spans.scores = spans.scores * factor
        return Matches(entry.name, spans, np.minimum(step_scores.min(0), spans.scores), steps, zone)

    def step_intervals(
        self, step: Condition, zone: str | None, rows: Array
    ) -> tuple[Intervals, int]:
        """Where a step holds, and how many time steps it needs."""
        clock = self.timelines.clock
        length = max(clock.steps(STEP_FOR_S if step.for_ is None else step.for_), 1)
        found = find_intervals(
            self.scores(step, zone), self.timelines, length, clock.steps(FLICKER_S)
        )
        return found[rows[self.timelines.row[found.starts]]], length

    def chains(
        self, entry: CompiledRule, zone: str | None, rows: Array, upto: int | None = None
    ) -> list[Intervals]:
        rule, clock = entry.rule, self.timelines.clock
        rows = rows & (np.diff(self.timelines.frames)[:, 0] > 1)  # One frame shows no change.
        found = [self.step_intervals(step, zone, rows) for step in rule.sequence[:upto]]
        within = None if rule.within is None or len(found) < 2 else clock.steps(rule.within)
        steps, lengths = map(list, zip(*found, strict=True))
        return chain(steps, lengths, self.timelines, clock.steps(rule.max_gap), within)

    def rows_for(self, entry: CompiledRule) -> Array:
        """Which rows have the labels that the rule asks for."""
        return self._rows.for_rule(entry, self.pairs)

    def scores(self, condition: Condition, zone: str | None) -> Array:
        """The condition's score in every time step."""
        scores = self._plain_scores(condition, zone)
        if condition.swap and self.pairs is not None:
            scores = self.pairs.swapped(scores)
        if condition.smooth:
            scores = (
                self.timelines.averaged(scores, condition.smooth / 2).clip(0, 1).astype(np.float32)
            )
        if condition.for_:
            clock = self.timelines.clock
            held = find_intervals(
                scores, self.timelines, clock.steps(condition.for_), clock.steps(FLICKER_S)
            )
            scores = scores * (held.painted(self.timelines) > 0)
        return scores if condition.weight == 1 else scores * np.float32(condition.weight)

    def _plain_scores(self, condition: Condition, zone: str | None) -> Array:
        zone = condition.zone or zone
        if condition.fact:
            return self.fact(condition.fact, zone)
        if condition.anyone:
            scores = self._solo.with_anyone(condition.anyone, zone, condition.label)
            return scores if self.pairs is None else scores[self.pairs.subject]
        if condition.measure:
            values = self.facts.measure(condition.measure)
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
        return np.full(len(self.timelines), condition.score, np.float32)

    def fact(self, name: str, zone: str | None = None) -> Array:
        """A provider's fact, or the best of the rules that infer it."""
        bare = split_role(name)[1]
        if self.base.provided(bare):
            return self.facts.scores(name, zone)
        zone = zone if zone and self.base.is_zoned(bare) else None
        if (key := ("fact", name, zone)) not in self._inferred_scores:
            if self.pairs is not None and not self.base.is_about_pairs(bare):
                scores = self.facts.of_role(name, self._solo.fact(bare, zone))
            else:
                inferred = (self._inferred(entry, zone) for entry in self.base.rules_for(bare))
                scores = reduce(np.maximum, inferred, self._nothing())
            self._inferred_scores[key] = scores.astype(np.float32, copy=False)
        return self._inferred_scores[key]

    def with_anyone(self, name: str, zone: str | None, labels: list[str] | None) -> Array:
        if (key := (f"anyone {labels}", name, zone)) not in self._inferred_scores:
            self._inferred_scores[key], fits = self._nothing(), self._rows.fits(labels)
            rules = self.base.rules_for(name)
            is_possible = not rules or any(map(self._rows.has_any, rules))
            for pairs in pair_batches(self.objects) if is_possible and fits.any() else ():
                scores = self.for_pairs(pairs).fact(name, zone) * fits[pairs.object_rows][pairs.row]
                np.maximum.at(self._inferred_scores[key], pairs.subject, scores)
        return self._inferred_scores[key]

    def _inferred(self, entry: CompiledRule, zone: str | None) -> Array:
        """A rule's conclusion as a fact for other rules."""
        zone = entry.rule.zone or zone
        if self.pairs is not None and not entry.on_pairs:
            return self._solo._inferred(entry, zone)[self.pairs.subject]
        if entry.rule.sequence or entry.rule.for_:
            found = self.match(entry, zone)
            if found is None:
                return self._nothing()
            scores = Intervals(found.spans.starts, found.spans.ends, found.weakest).painted(
                self.timelines
            )
        elif (rows := self.rows_for(entry)).any() and not self._holds_nowhere(entry):
            scores = self._static_scores(entry, zone, rows)
        else:
            return self._nothing()
        if entry.rule.symmetric and self.pairs is not None:
            return np.maximum(scores, self.pairs.swapped(scores))
        return scores

    def _holds_nowhere(self, entry: CompiledRule) -> bool:
        return bool(entry.action) and self.facts.holds_nowhere(entry.rule.while_[0].fact or "")

    def _static_scores(self, entry: CompiledRule, zone: str | None, rows: Array) -> Array:
        weights = np.repeat(rows * np.float32(entry.rule.weight), self.timelines.lengths)
        return reduce(np.multiply, (self.scores(part, zone) for part in entry.rule.while_), weights)

    def _mean(self, condition: Condition, zone: str | None, spans: Intervals) -> Array:
        if not len(spans):
            return spans.scores
        return means(self.scores(condition, zone), spans.starts, spans.ends)

    def _nothing(self) -> Array:
        return np.zeros(len(self.timelines), np.float32)
