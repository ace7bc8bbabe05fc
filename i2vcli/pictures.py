"""Labelled still pictures: scene graphs without time."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np

from i2vcli.boxes import Array, box_scale
from i2vcli.names import canonical

log = logging.getLogger("i2v")
Box = tuple[float, float, float, float]
Thing = tuple[str, Box]
Split = Literal["train", "val"]


@dataclass
class LabelledPicture:
    name: str  # The picture's file, as the annotations give it.
    # Subject, predicate and object. None stands for a name that the dataset's lists lack.
    relations: list[tuple[Thing, str | None, Thing]] = field(default_factory=list)
    objects: list[Thing] = field(default_factory=list)  # Those in relations need not be repeated.
    ignored: list[Thing] = field(default_factory=list)  # Crowds and difficult objects.
    folder: Path | None = None  # Where `name` counts from. Default: the annotations' folder.
    stated_size: tuple[int, int] | None = None
    fractions: bool = False  # Boxes are in fractions of the picture, not in pixels.

    def things(self) -> list[Thing]:
        related = [thing for relation in self.relations for thing in relation[::2]]
        return list(dict.fromkeys(related + self.objects))

    def scaled(self, x: float, y: float) -> LabelledPicture:
        def moved(thing: Thing) -> Thing:
            label, (x1, y1, x2, y2) = thing
            return label, (x1 * x, y1 * y, x2 * x, y2 * y)

        return replace(
            self,
            relations=[(moved(who), verb, moved(whom)) for who, verb, whom in self.relations],
            objects=list(map(moved, self.objects)),
            ignored=list(map(moved, self.ignored)),
        )


@dataclass
class CheckedPicture:
    name: str
    path: Path | None
    labels: list[str]
    boxes: Array
    relations: list[tuple[int, str, int]] = field(default_factory=list)
    ignored: list[Thing] = field(default_factory=list)
    size: tuple[int, ...] = ()  # Width and height, if the picture was opened.
    as_stored: bool = False  # The boxes were drawn without the EXIF turn.


class Faults(Counter[str]):
    """How often each kind of fault was met, and where first."""

    def __init__(self) -> None:
        super().__init__()
        self.examples: dict[str, str] = {}

    def add(self, fault: str, example: str, count: int = 1) -> None:
        if count:
            self[fault] += count
            self.examples.setdefault(fault, example)

    def report(self) -> None:
        if self:
            log.warning("left out, or mended:")
        width = max(map(len, self), default=0)
        for fault, count in self.items():
            log.info(f"{count:>9,}  {fault:<{width}}  such as {self.examples[fault]}")


def _fault_of(thing: Thing, size: tuple[int, ...]) -> str | None:
    label, (x1, y1, x2, y2) = thing
    if not canonical(label):
        return "objects without a known label"
    if not (1 <= x2 - x1 < 1e9 and 1 <= y2 - y1 < 1e9):
        return "empty or reversed boxes"
    if min(x2, y2) <= 0 or (size and (x1 >= size[0] or y1 >= size[1])):
        return "boxes outside the picture"
    return None


def check_picture(
    picture: LabelledPicture, path: Path | None, size: tuple[int, ...], faults: Faults
) -> CheckedPicture:
    """Drops what cannot be learned from, and counts it in `faults`. `size` may be empty."""

    def usable(things: list[Thing]) -> dict[Thing, Thing]:
        kept = {}
        for thing in things if size or not picture.fractions else ():
            box = tuple((box_scale(size) * thing[1]).tolist()) if picture.fractions else thing[1]
            if fault := _fault_of((thing[0], box), size):
                faults.add(fault, picture.name)
            else:
                kept[thing] = (canonical(thing[0]), box)
        return kept

    kept = usable(picture.things())
    index = {thing: number for number, thing in enumerate(kept)}
    relations = []
    for subject, predicate, other in picture.relations:
        if not predicate or not canonical(predicate):
            faults.add("relations with an unknown predicate", picture.name)
        elif subject in index and other in index:
            relations.append((index[subject], canonical(predicate), index[other]))
    boxes = np.array([box for _, box in kept.values()], float).reshape(-1, 4)
    labels, ignored = [label for label, _ in kept.values()], list(usable(picture.ignored).values())
    return CheckedPicture(picture.name, path, labels, boxes, relations, ignored, size)
