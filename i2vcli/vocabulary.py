"""The names that labels have in the shipped rules, from the files in rules/vocabularies."""

from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from i2vcli.documents import read_yaml
from i2vcli.names import canonical
from i2vcli.validation import Parsed

SHIPPED = Path(str(files("i2v_rules")))


def word_file(name: str) -> Parsed:
    return read_yaml(SHIPPED / "vocabularies" / f"{name}.yaml", shipped=True).data


@cache
def default_labels() -> list[str]:
    """What the default detector can give, known without loading it."""
    return list(map(canonical, word_file("coco")["labels"].split()))


@cache
def _synonyms() -> dict[str, str]:
    listed = word_file("labels")
    return {canonical(other): ours for ours, others in listed.items() for other in others.split()}


def own_label(label: str) -> str:
    """The name that the shipped rules use: `cat` for `domestic_cat`."""
    return _synonyms().get(canonical(label), canonical(label))


def kinds_of(label: str, groups: Mapping[str, Collection[str]]) -> set[str]:
    """The label, its usual name, and every group that it is in."""
    kinds = {canonical(label), own_label(label)}
    while more := {name for name, held in groups.items() if not kinds.isdisjoint(held)} - kinds:
        kinds |= more
    return kinds


@cache
def shipped_groups() -> dict[str, list[str]]:
    return read_yaml(SHIPPED / "kinds.yaml", shipped=True).data["groups"]
