"""The little English that i2v needs to say a predicate or an attribute."""

import re
from collections.abc import Iterator, Mapping

_PREPOSITIONS = (
    "above across against along alongside among at behind below beneath beside between by close "
    "far in inside left near next on outside over right under with within"
)
_IRREGULAR = {"be": "is", "have": "has"}
_COMPOUNDS = ("arm wrestle",)
_WORN = {"top", "bottom", "headwear", "wears"}


def third_person(predicate: str) -> str:
    """`carries` for `carry`, and `is next to` for `next to`."""
    if predicate.startswith(_COMPOUNDS):
        first, _, rest = predicate.partition(" ")
        return f"{first} {third_person(rest)}"
    verb, space, rest = predicate.partition(" ")
    is_participle = re.fullmatch(r".*[aeiouy].*(ing|[^e]ed)", verb) or rest == "by"
    if verb in _PREPOSITIONS.split() or is_participle:
        return f"is {predicate}"
    if re.search(r"[^su]s$|[^a-z]$", verb):  # It has its ending, or is not English.
        return predicate
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh|[^o]o)$", r"\1e", verb))
    return _IRREGULAR.get(verb, f"{stem}s") + space + rest


def before_object(predicate: str) -> str:
    """`move away from` for `move away`."""
    return f"{predicate} from" if predicate.endswith(" away") else predicate


def plural_verb(predicate: str) -> str:
    """`carry` for `carry`, and `are waiting` for `waiting`."""
    said = third_person(predicate)
    return f"are {said[3:]}" if said.startswith("is ") else predicate


def worn_and_carried(attributes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each attribute as a verb and a thing: ("wear", "red top"), ("be", "blue")."""
    for name, value in attributes.items():
        verb = "wear" if name in _WORN else {"carries": "carry", "colour": "be"}.get(name, "have")
        says_itself = name in ("headwear", "wears", "carries", "colour")
        yield verb, value if says_itself else f"{value} {name}"
