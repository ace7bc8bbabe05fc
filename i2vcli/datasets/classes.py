"""Lines a dataset's labels up with the classes that a detector is to know."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from i2vcli.documents import read_yaml
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.names import canonical
from i2vcli.pictures import Faults, LabelledPicture, Thing
from i2vcli.vocabulary import own_label

MAX_CLASSES = 2_000
Naming = Callable[[str], str | None]


def read_label_map(path: Path | None) -> dict[str, str]:
    """The file lists each class with the labels that mean it; the result goes the other way."""
    if path is None:
        return {}
    document, classes = read_yaml(path), dict[str, str]()
    if not isinstance(document.data, dict):
        raise I2VError(f"{path}:1: not a label map. Write lines such as `person: [man, woman]`.")
    for name, listed in document.data.items():
        listed = listed.split(",") if isinstance(listed, str) else listed or []
        if not isinstance(listed, list) or not all(isinstance(one, str) for one in listed):
            document.faults.append(f'{document.where((name,))}: "{name}" takes a list of labels.')
            continue
        for label in map(canonical, [name, *listed]):
            if classes.setdefault(label, canonical(name)) != canonical(name):
                cause = f'"{label}" already means "{classes[label]}". Keep one.'
                document.faults.append(f"{document.where((name,))}: {cause}")
    if document.faults:
        raise I2VError("\n".join(document.faults))
    return classes


def naming(classes: Sequence[str], label_map: dict[str, str]) -> Naming:
    """Gives a label's class, if it has one: by the map, by its name, or by its usual name."""
    known = {own_label(name): name for name in classes} | {canonical(n): n for n in classes}

    def class_of(label: str) -> str | None:
        label = label_map.get(canonical(label), canonical(label))
        return known.get(label) or known.get(own_label(label))

    return class_of


def choose_classes(
    pictures: Iterable[LabelledPicture], wanted: Sequence[str] | None, label_map: dict[str, str]
) -> list[str]:
    """Those that are asked for, or else the map's, or else every label."""
    labels = {canonical(label) for picture in pictures for label, _ in picture.things()} - {""}
    classes = list(dict.fromkeys(wanted or label_map.values() or sorted(labels)))
    present = set(map(naming(classes, label_map), labels))
    for name in wanted or ():
        if name not in present:
            raise UsageError(f'the source has no "{name}". {suggest(name, labels)}')
    if not (classes := [name for name in classes if name in present]):
        raise I2VError("the source has no labelled object of these classes. Check its labels.")
    if len(classes) > MAX_CLASSES:
        raise UsageError(f"the source has over {MAX_CLASSES:,} labels. Choose with --classes.")
    return classes


def lined_up(
    pictures: Iterable[LabelledPicture], class_of: Naming, faults: Faults
) -> list[LabelledPicture]:
    """The pictures with only these classes' objects, under these classes' names."""
    others = Counter[str]()

    def renamed(things: list[Thing]) -> list[Thing]:
        named = [(class_of(label) if canonical(label) else "", label, box) for label, box in things]
        others.update(canonical(label) for name, label, _ in named if name is None)
        return [(name, box) for name, _, box in named if name is not None]

    kept = [
        replace(one, relations=[], objects=renamed(one.things()), ignored=renamed(one.ignored))
        for one in pictures
    ]
    commonest = ", ".join(label for label, _ in others.most_common(3))
    faults.add("objects of other classes", commonest, others.total())
    return kept
