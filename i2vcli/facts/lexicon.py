"""The words that pictures are compared with: actions, attributes and nouns, from rule files."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from i2vcli.graph.model import SCENE
from i2vcli.names import canonical
from i2vcli.vocabulary import default_labels, own_label

NOTHING = "nothing"
EACH_OTHER = "each other"
LOOKS, DOES, DOES_TO = "looks.", "does.", "does to."  # The prefixes of facts from pixels.


@dataclass(eq=False)
class Action:
    who: str  # A label or a group.
    verb: str
    thing: str | None  # What it is done to: a label, a group or EACH_OTHER.
    phrases: list[str]
    family: Action | None = None  # The plainer action that it is a kind of.
    brief: bool = False  # Its members last a moment, and are told apart by what changes.
    unless: list[str] = field(default_factory=list)  # Facts about the pair that rule it out.

    @property
    def name(self) -> str:
        """Its predicate where the thing has no track."""
        if self.thing == EACH_OTHER:
            return f"{self.verb} {'someone' if self.who == 'person' else 'another'}"
        return " ".join(
            filter(None, [self.verb, "someone" if self.thing == "person" else self.thing])
        )

    @property
    def is_brief(self) -> bool:
        return any(family.brief for family in self.lineage()[1:])

    def lineage(self) -> list[Action]:
        return [self, *(self.family.lineage() if self.family else [])]


@dataclass
class Attribute:
    who: str
    name: str
    phrases: dict[str, str]  # By value. `$label` stands for the object's label.
    otherwise: list[str]  # If one of these fits best, the attribute is left out.


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def caption(phrase: str, subject: str) -> str:
    """A phrase that starts with an -ing word, such as "riding a horse", gets its subject."""
    has_no_subject = phrase.split(" ", 1)[0].endswith(("ing", "ed"))
    return f"{with_article(subject)} {phrase}" if has_no_subject else phrase


@dataclass(eq=False)
class Lexicon:
    kinds: Callable[[str], Collection[str]]  # A label's own names, and its groups.
    actions: list[Action] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)

    def is_a(self, label: str, name: str) -> bool:
        return label != SCENE and not {name, own_label(name)}.isdisjoint(self.kinds(label))

    def is_unknown(self, label: str) -> bool:
        """Whether it is in no group."""
        return label != SCENE and {*self.kinds(label)} <= {canonical(label), own_label(label)}

    def acts(self, label: str) -> bool:
        return self.is_unknown(label) or self.is_a(label, "creature") or self.is_a(label, "vehicle")

    def subject_word(self, label: str, who: str) -> str:
        """What a caption calls it. Rare labels go by their group, whose captions ship with i2v."""
        if label == SCENE:
            return "person"
        return (
            label
            if label in default_labels()
            else "animal"
            if "animal" in self.kinds(label)
            else who
        )

    def actions_of(self, label: str) -> list[Action]:
        """A scene may show what a person does, as a close-up of hands has no track."""
        kinds = {SCENE, "person"} if label == SCENE else self.kinds(label)
        return [action for action in self.actions if action.who in kinds]

    def captions(self, label: str) -> list[tuple[str, Action]]:
        return [
            (caption(phrase, self.subject_word(label, action.who)), action)
            for action in self.actions_of(label)
            for phrase in action.phrases
        ]
