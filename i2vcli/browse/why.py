"""The evidence of a relation in plain sentences. $s, $o and $z stand for who, whom and where."""

import re
from functools import cache

from i2vcli.facts.lexicon import DOES, DOES_TO
from i2vcli.facts.measures import OBJECT_MEASURES, PAIR_MEASURES
from i2vcli.graph.grammar import before_object, third_person
from i2vcli.names import split_role
from i2vcli.validation import Parsed
from i2vcli.vocabulary import word_file

_NUMBER = r"-?\d[\d.e+-]*"
_MEASURE = re.compile(rf"(.+?) ((?:over|under) {_NUMBER}(?: and under {_NUMBER})?)")
_SWAPPED = ", swapped"


@cache
def _wording() -> Parsed:
    return word_file("wording")


def _split(text: str, joint: str) -> list[str]:
    """At each joint that is outside brackets and quotes."""
    parts, start = [], 0
    for found in re.finditer(rf"{joint}(?!under {_NUMBER})", text):
        before = text[: found.start()]
        if before.count("(") == before.count(")") and before.count('"') % 2 == 0:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


@cache
def sentences(condition: str, *, of_pair: bool) -> tuple[str, ...]:
    """One for each thing that had to hold. `condition` is as a graph's evidence has it."""
    parts = [part for one in _split(condition, " and ") for part in _split(one, " × ")]
    said = (_said(part, of_pair) for part in parts)
    return tuple(dict.fromkeys(filter(None, said)))


def _said(text: str, of_pair: bool) -> str:
    for joint, words in ((" or ", ", or "), (" and ", " and "), (" × ", " and ")):
        if len(parts := _split(text, joint)) > 1:
            said = [_said(part, of_pair) for part in parts]
            return words.join(filter(None, said)) + (
                "" if all(said) or "or" not in joint else " (this only adds to the score)"
            )
    if text.endswith(_SWAPPED):
        return _swapped(_said(text.removesuffix(_SWAPPED), of_pair))
    if text.startswith("not "):
        return f"it is not so that {_said(text[4:], of_pair)}"
    if text.startswith("(") and text.endswith(")"):
        return _said(text[1:-1], of_pair)
    role, name = split_role(
        text.replace("subject looks", "subject.looks").replace("object looks", "object.looks")
    )
    said_of_subject = _fact(name, of_pair and not role)
    return _swapped(said_of_subject) if role == "object" else said_of_subject


def _swapped(sentence: str) -> str:
    return re.sub(r"\$[so]", lambda role: "$o" if role[0] == "$s" else "$s", sentence)


def _fact(name: str, of_pair: bool) -> str:
    whom = " $o" if of_pair else ""
    if re.fullmatch(_NUMBER, name):
        return ""
    if name in _wording()["facts"]:
        return _wording()["facts"][name]
    if (measure := _MEASURE.fullmatch(name)) and measure[1] in OBJECT_MEASURES | PAIR_MEASURES:
        plain = f"the {measure[1]} of $s" + (" to $o" if measure[1] in PAIR_MEASURES else "")
        what, unit = _wording()["measures"].get(measure[1], (plain, ""))
        return f"{what} is {measure[2]} {unit}".strip()
    if name.startswith("looks like"):
        return f"the picture of $s{' and $o' if of_pair else ''} {name}"
    if name.startswith((DOES, DOES_TO)):
        return f"the picture of $s looks like one who {third_person(name.partition('.')[2])}"
    if name.startswith("learned."):
        return f"by still pictures, $s {third_person(name.partition('.')[2])}{whom}"
    if name.endswith(" anyone"):
        return _fact(name.removesuffix(" anyone"), of_pair=True).replace("$o", "someone")
    return f"$s {third_person(before_object(name) if whom else name)}{whom}"
