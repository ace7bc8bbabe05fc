"""Which objects and pairs have the labels that a rule is for."""

import numpy as np

from i2vcli.boxes import Array
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.rcb.base import CompiledRule, RuleBase


class RowFilter:
    """Without `with_models`, no row is wanted of the providers that have a model."""

    def __init__(self, base: RuleBase, objects: Objects, *, with_models: bool = True) -> None:
        self._base, self._with_models = base, with_models
        named = [(track.label, track.kind) for track in objects.tracks]
        self._labels = {label: number for number, label in enumerate(dict.fromkeys(named))}
        self._label_of_row = np.array([self._labels[label] for label in named], int)
        self._known: dict[tuple[str, ...], Array] = {}

    def for_rule(self, entry: CompiledRule, pairs: Pairs | None) -> Array:
        subjects = self.fits(entry.rule.subject)
        if pairs is None:
            return subjects
        return subjects[pairs.subject_rows] & self.fits(entry.rule.object)[pairs.object_rows]

    def has_any(self, entry: CompiledRule) -> bool:
        return bool(self.fits(entry.rule.subject).any() and self.fits(entry.rule.object).any())

    def for_fact(self, fact: str, pairs: Pairs | None) -> Array:
        """The rows on which some rule could use this fact."""
        wanted = np.zeros(len(self._label_of_row if pairs is None else pairs.lengths), bool)
        if not self._with_models and self._base.facts.has_model(fact):
            return wanted
        if fact not in self._base.users:  # A reasoner asks for it.
            return ~wanted
        for entry in self._base.users[fact]:
            if self._is_either(fact) and not self._asks(entry, fact, of_pair=pairs is not None):
                continue
            if pairs is None:
                wanted |= self.fits(entry.rule.subject)
                wanted |= entry.on_pairs and self.fits(entry.rule.object)
            elif not entry.on_pairs:
                wanted |= self.fits(entry.rule.subject)[pairs.subject_rows]
            else:
                rows = self.for_rule(entry, pairs)
                wanted |= rows | (entry.swaps and np.roll(rows, len(rows) // 2))
        return wanted

    def _is_either(self, fact: str) -> bool:
        return bool((info := self._base.provided(fact)) and info.either)

    def _asks(self, entry: CompiledRule, fact: str, *, of_pair: bool) -> bool:
        """Whether the rule uses this fact of a pair, or else whether it does so of one object."""
        uses = (leaf.role_and_name for _, leaf in entry.rule.leaves())
        return any(name == fact and (entry.on_pairs and not role) == of_pair for role, name in uses)

    def fits(self, names: list[str] | None) -> Array:
        if (key := tuple(names or ())) not in self._known:
            fits = np.array([self._base.accepts(names, *label) for label in self._labels], bool)
            self._known[key] = fits[self._label_of_row]
        return self._known[key]
