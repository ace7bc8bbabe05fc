"""All rules in force, with their names resolved."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from i2vcli.documents import Document
from i2vcli.facts.catalogue import Catalogue
from i2vcli.facts.lexicon import Action, Attribute, Lexicon
from i2vcli.facts.measures import PAIR_MEASURES
from i2vcli.facts.provider import FactInfo
from i2vcli.graph.ground import Ground
from i2vcli.graph.model import SCENE
from i2vcli.rcb.model import Condition, Rule
from i2vcli.validation import Place
from i2vcli.vocabulary import default_labels, kinds_of, own_label


@dataclass(eq=False)
class CompiledRule:
    """A rule, where it was written, and what follows from the rules that it uses."""

    rule: Rule
    name: str
    document: Document
    place: Place
    shipped: bool
    on_pairs: bool = False
    zoned: bool = False
    action: Action | None = None  # Set if the rule stands for one of a file's `actions`.
    swaps: bool = False  # Whether a condition in it looks at the pair from the other side.

    def where(self, place: Place = ()) -> str:
        return self.document.where(self.place + place)


@dataclass
class RuleBase:
    facts: Catalogue
    entries: dict[str, CompiledRule] = field(default_factory=dict)
    groups: dict[str, set[str]] = field(default_factory=dict)
    zones: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    ground: Ground | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    # For each predicate, its rules. It is empty where all of them are switched off.
    inferring: dict[str, list[CompiledRule]] = field(default_factory=dict)
    users: dict[str, list[CompiledRule]] = field(default_factory=dict)  # Of each provided fact.
    actions: list[Action] = field(default_factory=list)
    attributes: dict[tuple[str, str], Attribute] = field(default_factory=dict)
    own_groups: set[str] = field(default_factory=set)  # Those that the user's files name.
    _kinds: dict[str, set[str]] = field(default_factory=dict)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.kinds, self.actions, list(self.attributes.values()))

    @cached_property
    def labels(self) -> set[str]:
        """Every label that a group holds. `bird` is one, and a group as well."""
        held = {label for members in self.groups.values() for label in members}
        return held - (self.groups.keys() - set(map(own_label, default_labels())))

    @cached_property
    def longest_s(self) -> float:
        """The most time that one of the user's rules asks for."""
        rules = [entry.rule for entry in self.entries.values() if not entry.shipped]
        steps_s = (sum(step.for_ or 0 for step in rule.sequence) for rule in rules)
        return max([0, *steps_s, *(max(rule.for_ or 0, rule.within or 0) for rule in rules)])

    def is_reserved(self, name: str) -> bool:
        return bool((info := self.facts.info(name)) and info.reserved)

    def predicate(self, name: str) -> str:
        return name if self.is_reserved(name) else self.aliases.get(name, name)

    def rules_for(self, name: str) -> list[CompiledRule]:
        """The rules behind a fact. A reserved fact keeps its meaning, whatever infers its name."""
        return [] if self.is_reserved(name) else self.inferring.get(self.predicate(name), [])

    def provided(self, name: str) -> FactInfo | None:
        """What a provider says of this fact, unless rules have given the name a meaning."""
        inferred = not self.is_reserved(name) and self.predicate(name) in self.inferring
        return None if inferred else self.facts.info(name)

    def fact_names(self) -> set[str]:
        return {*self.facts.names(), *self.inferring, *self.aliases}

    def needs_pair(self, leaf: Condition) -> bool:
        role, name = leaf.role_and_name
        if leaf.anyone:
            return leaf.swap
        return role == "object" or leaf.swap or self.is_about_pairs(name, bool(leaf.measure))

    def is_about_pairs(self, name: str, measure: bool = False) -> bool:
        if measure:
            return name in PAIR_MEASURES
        if info := self.provided(name):
            return info.about_pairs
        return any(entry.on_pairs for entry in self.rules_for(name))

    def is_zoned(self, name: str) -> bool:
        if info := self.provided(name):
            return info.zoned
        return any(entry.zoned for entry in self.rules_for(name))

    def zones_of(self, entry: CompiledRule) -> list[str | None]:
        """A rule that speaks of a zone without naming one holds for each zone."""
        if entry.rule.zone:
            return [entry.rule.zone]
        return list(self.zones) if entry.zoned else [None]

    def kinds(self, label: str) -> set[str]:
        """The label, its usual name, and every group that it is in."""
        if label not in self._kinds:
            self._kinds[label] = kinds_of(label, self.groups)
        return self._kinds[label]

    def members(self, name: str) -> list[str]:
        """The labels in a group, at any depth; or else the label itself."""
        return sorted(
            label for label in self.labels if name in self.groups and name in self.kinds(label)
        ) or [name]

    def accepts(self, wanted: list[str] | None, label: str, kind: str | None = None) -> bool:
        """`kind` is a group that a track is in besides its label's. A scene must be named."""
        kinds = self.kinds(label) | self.kinds(kind) if kind else self.kinds(label)
        if label == SCENE:
            return SCENE in (wanted or ())
        allowed = [name for name in wanted or () if not name.startswith("not ")]
        barred = [name[4:] for name in wanted or () if name.startswith("not ")]
        fits = not allowed or any(name in kinds or own_label(name) in kinds for name in allowed)
        return fits and not any(name in kinds or own_label(name) in kinds for name in barred)

    def shown(self, all_relations: bool) -> list[CompiledRule]:
        levels = ("always", "ranked") if all_relations else ("always",)
        return [entry for entry in self.entries.values() if entry.rule.show in levels]

    def unmet_labels(self, labels: Collection[str]) -> Iterator[tuple[CompiledRule, str, str]]:
        """The user's rules, with a role and a name in it that none of these labels can fill."""
        for entry in self.entries.values():
            for role in () if entry.shipped or entry.action else ("subject", "object"):
                for name in getattr(entry.rule, role) or ():
                    if not any(self.accepts([name], label) for label in labels):
                        yield entry, role, name
