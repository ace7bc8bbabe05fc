"""Reads rule files into one base, and lists every mistake in them at once."""

import logging
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pydantic import ValidationError

from i2vcli.documents import Document, read_yaml
from i2vcli.errors import I2VError, suggest
from i2vcli.facts.catalogue import Catalogue
from i2vcli.facts.lexicon import NOTHING, Action, Attribute
from i2vcli.facts.measures import OBJECT_MEASURES, ON_THE_GROUND, PAIR_MEASURES
from i2vcli.files import files_in
from i2vcli.names import canonical
from i2vcli.rcb.actions import read_actions, rules_of
from i2vcli.rcb.base import CompiledRule, RuleBase
from i2vcli.rcb.families import members
from i2vcli.rcb.model import Condition, Rule, RuleFile
from i2vcli.validation import Parsed, Place, Strict, faults_of, key_name
from i2vcli.vocabulary import SHIPPED

log = logging.getLogger("i2v")
SUFFIXES = (".yaml", ".yml")
MAX_RULES = 20_000
# Keys from a rule down to a built-in fact, through the rules between. Matching recurses so deep.
MAX_DEPTH = 120
MAX_FAULTS = 200
_shipped_yaml = cache(partial(read_yaml, shipped=True))


def load_rules(
    paths: Sequence[Path] = (), facts: Catalogue | None = None, draft: Document | None = None
) -> RuleBase:
    """The shipped rules, then the user's, and then those that show what a model has learned.

    Without `facts`, the model that the rules will be used with is not known, and is not asked.
    A `draft` takes the place of the shipped file of its path, or else comes last.
    """
    loader = _Loader(facts or Catalogue(), asks_models=facts is not None)
    for file in files_in(SHIPPED, SUFFIXES):
        if draft and draft.path.resolve() == file.resolve():
            loader.add(draft, shipped=True)
            draft = None
        else:
            loader.add(_shipped_yaml(file), shipped=True)
    for file in rule_files(paths):
        try:
            loader.add(read_yaml(file), shipped=False)
        except I2VError as error:
            loader.faults[str(error)] = None
    if draft:
        loader.add(draft, shipped=False)
    loader.enter_actions()
    loader.resolve()
    names = loader.base.fact_names()
    for entry in loader.base.entries.values():
        if not entry.action or entry.action.unless:
            loader.check(entry, names)
    if facts and (learned := _learned_rules(loader.base)):
        loader.add(Document(Path("model"), {"rules": learned}), shipped=True)
        loader.resolve()
    if loader.faults:
        raise I2VError("\n".join(loader.faults))
    return loader.base


def _learned_rules(base: RuleBase) -> list[dict[str, str]]:
    """What a model says goes into the graph, unless a rule already weighs it."""

    def means_something_else(predicate: str) -> bool:
        """VRD's `walk` is about a pair, and ours is a gait that other rules are built on."""
        entries = base.rules_for(predicate)
        return bool(entries) and not any(e.on_pairs and e.rule.show != "never" for e in entries)

    return [
        {"infer": predicate, "while": fact, "show": show}
        for provider in base.facts.with_models()
        for fact, (predicate, show) in provider.predicates().items()
        if fact not in base.users and not means_something_else(predicate)
    ]


def rule_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        found = files_in(path, SUFFIXES) if path.is_dir() else [path]
        if not found:
            raise I2VError(f"{path}: holds no .yaml files. Make one with `i2v rules init`.")
        yield from found


class _Loader:
    def __init__(self, facts: Catalogue, *, asks_models: bool) -> None:
        self.base, self.asks_models = RuleBase(facts), asks_models
        self.faults: dict[str, None] = {}  # In order, and a family's mistake only once.
        self.names: set[str] = set()
        self.zone_names: set[str] = set()
        self.disabled: set[str] = set()
        self.actions: dict[tuple[str, str], Action] = {}
        self.unwritten: list[tuple[Action, Document, Place, bool]] = []  # Rules still to make.

    def fault(self, where: str, message: str) -> None:
        self.faults[f"{where}: {message}"] = None
        if len(self.faults) >= MAX_FAULTS:
            raise I2VError("\n".join([*self.faults, f"{where}: too many mistakes to list."]))

    def valid[Model: Strict](
        self, model: type[Model], data: object, document: Document, place: Place
    ) -> Model | None:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            for at, message in faults_of(error):
                self.fault(document.where(place + at), message)
            return None

    def add(self, document: Document, shipped: bool) -> None:
        self.faults |= dict.fromkeys(document.faults)
        if not isinstance(document.data, dict):
            return self.fault(document.where(()), 'a rule file starts with "version:" or "rules:".')
        sections = {key_name(key): value for key, value in document.data.items()}
        written = sections.pop("rules", None) or []
        # One section at a time, so that a mistake in one does not hide those in the next.
        sound = {k: v for k, v in sections.items() if self.valid(RuleFile, {k: v}, document, ())}
        head = RuleFile.model_validate(sound)
        if isinstance(sections.get("zones"), dict):  # A bad zone is not also an unknown one.
            self.zone_names |= set(map(canonical, sections["zones"]))
        self.base.zones |= head.zones
        self.base.ground = head.ground or self.base.ground
        for name, labels in head.groups.items():
            self.base.groups.setdefault(name, set()).update(labels)
        if not shipped:
            self.base.own_groups |= head.groups.keys()
        self.add_words(head, document, shipped)
        for index, name in enumerate(head.disable):
            self.disable(name, document.where(("disable", index)))
        for index, raw in enumerate(written if isinstance(written, list) else [written]):
            place: Place = ("rules", index) if isinstance(written, list) else ("rules",)
            try:
                family = members(raw)
            except ValueError as error:
                self.fault(document.where(place), str(error))
                continue
            if len(self.names) + len(family) > MAX_RULES:
                raise I2VError(f"{document.where(place)}: over the limit of {MAX_RULES:,} rules.")
            for member in family:
                if rule := self.valid(Rule, member, document, place):
                    self.enter(CompiledRule(rule, self.name_for(rule), document, place, shipped))
                elif isinstance(member, dict):
                    self.salvage(member, document, place)

    def add_words(self, head: RuleFile, document: Document, shipped: bool) -> None:
        """Its actions and attributes. One of the same name and subject replaces an earlier one."""
        base = self.base

        def fault(place: Place, message: str) -> None:
            self.fault(document.where(place), message)

        for who, specs in head.attributes.items():
            for name, spec in specs.items():
                phrases = {value: spec.looks.replace("$value", value) for value in spec.values}
                base.attributes[who, name] = Attribute(who, name, phrases, spec.rather_than)
        for who, written in head.actions.items():
            for action, place in read_actions(who, written, ("actions", who), fault):
                earlier = self.actions.get((who, action.name))
                if earlier and action.verb == NOTHING:
                    earlier.phrases += action.phrases
                elif earlier:
                    earlier.phrases = action.phrases
                else:
                    self.actions[who, action.name] = action
                    self.unwritten.append((action, document, place, shipped))
                    base.actions.append(action)

    def enter_actions(self) -> None:
        """After all the files, as it takes their groups to tell which things can have a track."""
        base = self.base
        known = base.labels | base.groups.keys()
        for provider in base.facts.with_models() if self.asks_models else ():
            for action in provider.actions():
                if (action.who, action.name) not in self.actions:
                    self.unwritten.append((action, Document(Path("model"), {}), (), False))
        for action, document, place, shipped in self.unwritten:
            for rule in rules_of(action, known if shipped else None):
                if not self.disabled & {rule.infer, rule.name, action.name}:
                    self.enter(
                        CompiledRule(rule, rule.name or "", document, place, shipped, action=action)
                    )

    def salvage(self, broken: dict[str, Parsed], document: Document, place: Place) -> None:
        """Keep what is sound in a broken rule, so that its unknown facts are listed as well."""
        keys = {key_name(key): value for key, value in broken.items()}
        if not isinstance(keys.get("infer"), str) or not canonical(keys["infer"]):
            return
        sound: dict[str, Parsed] = {}
        for key in ("sequence", "while"):
            listed = keys.get(key) or []
            sound[key] = [_or_blank(c) for c in (listed if isinstance(listed, list) else [listed])]
        rule = Rule.model_construct(infer=canonical(keys["infer"]), **sound)
        self.enter(CompiledRule(rule, self.name_for(rule), document, place, shipped=False))

    def name_for(self, rule: Rule) -> str:
        if rule.name:
            return rule.name
        name, number = rule.infer, 1
        while name in self.names:
            name = f"{rule.infer} {(number := number + 1)}"
        return name

    def enter(self, entry: CompiledRule) -> None:
        rule = entry.rule
        self.names.add(canonical(entry.name))
        self.base.entries[canonical(entry.name)] = entry
        self.base.inferring.setdefault(rule.infer, [])
        for alias in rule.aliases:
            self.base.aliases[alias] = rule.infer
        if rule.inverse:
            mirrored = [Condition(fact=rule.infer, swap=True)]
            inverse = Rule.model_construct(
                infer=rule.inverse,
                zone=rule.zone,
                sequence=mirrored if rule.sequence else [],
                while_=[] if rule.sequence else mirrored,
                max_gap=rule.max_gap,
                show="never" if rule.show == "never" else "ranked",
            )
            self.enter(
                CompiledRule(inverse, rule.inverse, entry.document, entry.place, entry.shipped)
            )

    def disable(self, name: str, where: str) -> None:
        base = self.base
        self.disabled.add(name)
        of_actions = {
            word for one in base.actions for word in (one.name, one.verb, f"{one.who} {one.name}")
        }
        known = {*self.names, *base.inferring, *of_actions}
        if not known & {name, base.predicate(name)}:
            self.fault(where, f'no rule "{name}" to disable. {suggest(name, known)}')
        for key, entry in list(base.entries.items()):
            if key == name or entry.rule.infer == base.predicate(name):
                del base.entries[key]

    def resolve(self) -> None:
        base = self.base
        base.inferring = {name: [] for name in base.inferring}
        for entry in base.entries.values():
            if (predicate := base.predicate(entry.rule.infer)) != entry.rule.infer:
                entry.rule = entry.rule.model_copy(update={"infer": predicate})
            if entry.rule.as_fact and not entry.action:
                base.inferring.setdefault(predicate, []).append(entry)
        self.order_rules()
        # An action joins the rules of its name only if they too are about one object, or a pair.
        for entry in sorted((e for e in base.entries.values() if e.action), key=_is_of_pair):
            entry.on_pairs, rivals = (
                _is_of_pair(entry),
                base.inferring.setdefault(entry.rule.infer, []),
            )
            if all(rival.on_pairs == entry.on_pairs for rival in rivals):
                rivals.append(entry)
        self.order_rules()

    def order_rules(self) -> None:
        """Works out, for each rule, what follows from the rules that it builds on."""
        base = self.base
        base.users = {}
        uses = {
            entry: {
                used: None
                for _, leaf in entry.rule.leaves()
                if not leaf.measure
                for used in base.rules_for(leaf.role_and_name[1])
            }
            for entry in base.entries.values()
        }
        order = list(uses)
        try:
            order = list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            cycle: list[CompiledRule] = error.args[1][::-1]
            culprit = next((entry for entry in cycle if not entry.shipped), cycle[0])
            chain = " → ".join(entry.name for entry in cycle[:20])
            self.fault(culprit.where(), f"rules build on each other: {chain}. Break the cycle.")
        depths: dict[CompiledRule, int] = {}
        for entry in order:
            below = max((depths.get(used, 0) for used in uses[entry]), default=0)
            depths[entry] = below + max((len(at) for at, _ in entry.rule.leaves()), default=0)
            if below <= MAX_DEPTH < depths[entry]:
                self.fault(entry.where(), "rules build on rules too deeply. Flatten them.")
            rule, leaves = entry.rule, [leaf for _, leaf in entry.rule.leaves()]
            entry.on_pairs = bool(rule.object or rule.symmetric or rule.inverse)
            entry.on_pairs |= any(map(base.needs_pair, leaves))
            entry.zoned = any(base.is_zoned(one.role_and_name[1]) for one in leaves if not one.zone)
            entry.swaps = any(part.swaps for part in (*rule.sequence, *rule.while_))
            for name in {leaf.role_and_name[1] for leaf in leaves if not leaf.measure}:
                if base.provided(name):
                    base.users.setdefault(name, []).append(entry)

    def check(self, entry: CompiledRule, facts: set[str]) -> None:
        base, rule = self.base, entry.rule

        def unknown(place: Place, what: str, name: str, known: Collection[str]) -> None:
            cause = f'unknown {what} "{name}" in rule "{entry.name}"'
            fix = suggest(name, known) if known else f'Add it under "{what}s:".'
            self.fault(entry.where(place), f"{cause}. {fix}")

        for place, leaf in rule.leaves():
            role, name = leaf.role_and_name
            if leaf.measure and name not in OBJECT_MEASURES and name not in PAIR_MEASURES:
                unknown(place, "measure", name, [*OBJECT_MEASURES, *PAIR_MEASURES])
            elif leaf.measure and name in ON_THE_GROUND and not base.ground:
                self.fault(entry.where(place), f'"{name}" needs a scale. Add one under "ground:".')
            elif not leaf.measure and base.provided(name) and base.facts.has_model(name):
                self.take_advice(entry, place, name)
            elif not (leaf.measure or name in facts or base.provided(name)):
                prefixed = [f"{who}.{fact}" for who in ("subject", "object") for fact in facts]
                unknown(place, "fact", name, prefixed if "." in name else facts)
            elif role and base.is_about_pairs(name, bool(leaf.measure)):
                self.fault(entry.where(place), f'"{name}" is about a pair. Drop "{role}.".')
            elif leaf.zone and leaf.zone not in self.zone_names:
                unknown(place, "zone", leaf.zone, self.zone_names)
            elif leaf.zone and not base.is_zoned(name):
                self.fault(entry.where(place), f'"{name}" is not about a zone. Use "in zone".')
        for index, name in enumerate(rule.hides):
            if name not in facts and not (entry.shipped or entry.action):
                unknown(("hides", index), "predicate", name, facts)
        if rule.zone and rule.zone not in self.zone_names:
            unknown(("zone",), "zone", rule.zone, self.zone_names)
        elif rule.zone and not entry.zoned:
            self.fault(entry.where(("zone",)), 'the rule never uses its zone. Add "in zone".')
        elif entry.zoned and not (self.zone_names or entry.shipped):
            self.fault(entry.where(), 'the rule needs a zone. Add one under "zones:".')

    def take_advice(self, entry: CompiledRule, place: Place, fact: str) -> None:
        is_asked = self.asks_models and not entry.shipped
        if is_asked and (advice := self.base.facts.provider(fact).advice(fact)):
            level, message = advice
            if level == "error":
                self.fault(entry.where(place), message)
            else:
                log.warning(f"{entry.where(place)}: {message}")


def _is_of_pair(entry: CompiledRule) -> bool:
    return bool(entry.rule.object)


def _or_blank(written: object) -> Condition:
    try:
        return Condition.model_validate(written)
    except ValidationError:
        return Condition(score=0)
