"""Rule files, version 1. The JSON Schema for editors is made from these models."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from i2vcli.config import Lowered
from i2vcli.durations import Seconds
from i2vcli.facts.lexicon import LOOKS
from i2vcli.graph.ground import Ground
from i2vcli.names import Name, split_role
from i2vcli.validation import Names, OneOrMore, Parsed, Strict

MAX_STEPS = 12
MAX_CORNERS = 500
Fraction = Annotated[float, Field(ge=0, le=1)]
_FORMS = ("fact", "all", "any", "not_", "product", "measure", "anyone", "score")

Phrase = Annotated[
    str,
    Field(min_length=1, max_length=300),
    AfterValidator(lambda text: " ".join(text.replace("|", " ").lower().split())),
]
_Parts = OneOrMore["Condition"]  # Unquoted, pydantic would look into the unfinished class.


class Condition(Strict):
    """A score from 0 to 1 over time. A bare name is a fact, a number a score, a list `all`."""

    fact: Name | None = None
    all: _Parts | None = Field(None, min_length=1, description="The least score.")
    any: _Parts | None = Field(None, min_length=1, description="The greatest.")
    not_: Condition | None = Field(None, alias="not", description="One minus the score.")
    product: _Parts | None = Field(None, min_length=1)
    measure: Name | None = None
    anyone: Name | None = Field(None, description="A pair's fact, with whichever object fits best.")
    label: OneOrMore[Name] | None = Field(None, description="Which objects `anyone` means.")
    zone: Name | None = Field(None, description="The zone that this fact is about.")
    looks: Phrase | None = Field(None, description="What a picture of it would be captioned.")
    rather_than: OneOrMore[Phrase] | None = Field(None, description="Captions that say otherwise.")
    of: Annotated[Literal["subject", "object"], Lowered] | None = Field(
        None, description="Whom `looks` is about, if not the pair."
    )
    score: Fraction | None = None
    over: float | None = None
    under: float | None = None
    soft: float | None = Field(None, gt=0, description="How gradual the threshold is.")
    smooth: Seconds | None = Field(None, gt=0, description="Average the score over this long.")
    swap: bool = Field(False, description="With subject and object changing places.")
    for_: Seconds | None = Field(None, alias="for", description="It must hold this long.")
    weight: Fraction = 1.0

    @classmethod
    def spelled_out(cls, value: object) -> object:
        if isinstance(value, int | float | str):
            return {"score" if re.fullmatch(r"-?[\d.]+", str(value)) else "fact": value}
        return {"all": value} if isinstance(value, list) else value

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.looks and not self.fact:  # It is a fact whose name holds the captions.
            role = f"{self.of}." if self.of else ""
            self.fact = role + LOOKS + "|".join([self.looks, *(self.rather_than or ())])
        elif not self.looks and (self.rather_than or self.of):
            raise ValueError('"rather than" and "of" go with "looks"')
        if sum(getattr(self, form) is not None for form in _FORMS) != 1:
            raise ValueError("a condition takes just one of fact, all, any, not, product, measure")
        if (self.label and not self.anyone) or (self.zone and not (self.fact or self.anyone)):
            raise ValueError('"label" goes with "anyone", and "zone" with a fact')
        if (self.measure is None) != (self.over is None and self.under is None):
            raise ValueError('"measure" goes with "over" or "under"')
        if self.over is not None and self.under is not None and self.over >= self.under:
            raise ValueError('"over" must be less than "under"')
        return self

    @property
    def role_and_name(self) -> tuple[str | None, str]:
        return split_role(self.fact or self.measure or self.anyone or "")

    def leaves(self, place: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], Self]]:
        """The facts and measures within, with the keys that lead to each."""
        if self.fact or self.measure or self.anyone:
            yield place, self
        if self.not_:
            yield from self.not_.leaves((*place, "not"))  # type: ignore[misc]
        for key in ("all", "any", "product"):
            for index, part in enumerate(getattr(self, key) or ()):
                yield from part.leaves((*place, key, index))

    @property
    def swaps(self) -> bool:
        inner = self.all or self.any or self.product or ([self.not_] if self.not_ else [])
        return self.swap or any(part.swaps for part in inner)

    def __str__(self) -> str:
        if self.looks:
            text = f'{self.of + " " if self.of else ""}looks like "{self.looks}"'
        elif self.measure:
            bounds = (("over", self.over), ("under", self.under))
            limits = " and ".join(f"{word} {at:g}" for word, at in bounds if at is not None)
            text = f"{self.measure} {limits}"
        elif self.anyone:
            text = f"{self.anyone} any{' ' + ' or '.join(self.label) if self.label else 'one'}"
        elif parts := self.all or self.any or self.product:
            joint = " and " if self.all else " or " if self.any else " × "
            text = joint.join(part._bracketed() for part in parts)
        else:
            text = f"not {self.not_._bracketed()}" if self.not_ else self.fact or f"{self.score:g}"
        text += f" {self.zone}" if self.zone else ""
        return f"{text}, swapped" if self.swap else text

    def _bracketed(self) -> str:
        return f"({self})" if self.all or self.any or self.product or self.swap else str(self)


class Actor(Strict):
    """An object on a stage of 16 by 9 units, where a person is 0.7 by 1.8."""

    label: Name = "person"
    size: tuple[Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]] = (0.7, 1.8)
    end_size: tuple[Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]] | None = None
    path: list[tuple[float, float]] = Field(
        min_length=1, description="Where its feet are, at even times from start to end."
    )


class Example(Strict):
    fires: bool = True
    infer: Name | None = Field(None, description="Which rule of an `each` family it is for.")
    subject: Actor
    object: Actor | None = None
    zone: Polygon | None = None
    lasts: Seconds = Field(4.0, gt=0, le=600)
    score: Fraction = Field(0.5, description="To fire is to score this or more.")


def _enclosing(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if not 2 <= len(set(corners)) <= len(corners) <= MAX_CORNERS:
        raise ValueError(f"a line has 2 points and a zone up to {MAX_CORNERS}, each [x, y]")
    if not all(0 <= value <= 1 for corner in corners for value in corner):
        raise ValueError("a zone's corners are fractions of the picture. Divide pixels by its size")
    return corners


Polygon = Annotated[list[tuple[float, float]], AfterValidator(_enclosing)]


class Rule(Strict):
    name: str | None = Field(None, description="Default: the predicate, numbered if it is taken.")
    infer: Name
    description: str | None = None
    subject: Names | None = Field(None, description="Labels or groups; `not NAME` leaves one out.")
    object: Names | None = None
    zone: Name | None = None
    sequence: OneOrMore[Condition] = Field([], max_length=MAX_STEPS)
    while_: OneOrMore[Condition] = Field([], alias="while")
    for_: Seconds | None = Field(None, alias="for", description="The least length of a match.")
    within: Seconds | None = Field(None, gt=0)
    max_gap: Seconds = 0.5
    weight: Fraction = 1.0
    symmetric: bool = False
    inverse: Name | None = Field(None, description="The predicate from the object's side.")
    aliases: Names = []
    show: Literal["always", "ranked", "never"] = Field(
        "always", description="In the default graph, in the long list only, or as a fact only."
    )
    hides: Names = Field([], description="What the default graph need not also say of the pair.")
    as_fact: bool = Field(True, description="Whether other rules build on this rule too.")
    examples: OneOrMore[Example] = []
    support: int | None = Field(None, ge=0, description="Of a mined rule: how often it was seen.")
    confidence: Fraction | None = None
    each: dict[str, list[Parsed]] | None = Field(
        None, description="Makes one rule for each combination of values, put in for $name."
    )

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if not (self.sequence or self.while_):
            raise ValueError(f'the rule for "{self.infer}" needs a "sequence" or a "while"')
        if self.within is not None:
            if len(self.sequence) < 2:
                raise ValueError('"within" needs a sequence of two steps or more. Use "for"')
            if max(sum(step.for_ or 0 for step in self.sequence), self.for_ or 0) > self.within:
                raise ValueError('"for" asks for more time than "within" allows. Raise "within"')
        return self

    @property
    def kind(self) -> Literal["static", "dynamic"]:
        return "dynamic" if self.sequence else "static"

    def leaves(self) -> Iterator[tuple[tuple[str | int, ...], Condition]]:
        for key, conditions in (("sequence", self.sequence), ("while", self.while_)):
            for index, condition in enumerate(conditions):
                yield from condition.leaves((key, index))


class AttributeSpec(Strict):
    looks: Phrase = Field(
        pattern=r"\$value", description="A caption, with $value and perhaps $label."
    )
    values: OneOrMore[Phrase] = Field(min_length=1)
    rather_than: OneOrMore[Phrase] = []


class RuleFile(Strict):
    version: int = Field(1, ge=1, le=1)
    groups: dict[Name, Names] = Field({}, description="A later file adds to a group.")
    zones: dict[Name, Polygon] = {}
    ground: Ground | None = Field(None, description="A rectangle of known size.")
    actions: dict[Name, dict[str, Parsed]] = Field(
        {}, description="For each label or group: its actions, each with captions or a family."
    )
    attributes: dict[Name, dict[Name, AttributeSpec]] = Field({}, description="By label or group.")
    disable: Names = Field([], description="Rule names, or predicates for all of their rules.")
    rules: OneOrMore[Rule] = []
    mined: OneOrMore[str] = Field([], description="What build-rcb has added, and won't again.")
