"""Labelled still pictures: scene graphs without time."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from i2vcli.graph.boxes import Array
from i2vcli.names import canonical

Box = tuple[float, float, float, float]
Thing = tuple[str, Box]


@dataclass
class LabelledPicture:
    name: str  # The picture's file, as the annotations give it.
    # Subject, predicate and object. None stands for a name that the dataset's lists lack.
    relations: list[tuple[Thing, str | None, Thing]]
    bystanders: list[Thing] = field(default_factory=list)  # Objects in no relation.


@dataclass
class CheckedPicture:
    name: str
    path: Path | None
    labels: list[str]
    boxes: Array
    relations: list[tuple[int, str, int]]


def check_picture(
    picture: LabelledPicture, path: Path | None, size: tuple[int, int] | None, faults: Counter[str]
) -> CheckedPicture:
    """Drops what cannot be learned from, and counts it in `faults`."""
    index: dict[Thing, int] = {}

    def fault_of(thing: Thing) -> str | None:
        label, (x1, y1, x2, y2) = thing
        if not canonical(label):
            return "objects without a known label"
        if not (1 <= x2 - x1 < 1e9 and 1 <= y2 - y1 < 1e9):
            return "empty or reversed boxes"
        if min(x2, y2) <= 0 or (size and (x1 >= size[0] or y1 >= size[1])):
            return "boxes outside the picture"
        return None

    things = [thing for relation in picture.relations for thing in relation[::2]]
    for thing in dict.fromkeys(things + picture.bystanders):
        if fault := fault_of(thing):
            faults[fault] += 1
        else:
            index[thing] = len(index)
    relations = []
    for subject, predicate, other in picture.relations:
        if not predicate or not canonical(predicate):
            faults["relations with an unknown predicate"] += 1
        elif subject in index and other in index:
            relations.append((index[subject], canonical(predicate), index[other]))
    boxes = np.array([box for _, box in index], float).reshape(-1, 4)
    labels = [canonical(label) for label, _ in index]
    return CheckedPicture(picture.name, path, labels, boxes, relations)
