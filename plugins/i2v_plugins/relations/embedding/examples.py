"""Training examples for the static model: pairs of boxes, and the predicates that hold."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from i2v_plugins.relations.embedding.features import by_pair, layout, pair_regions
from i2vcli.backends import Embedder
from i2vcli.boxes import Array, centres
from i2vcli.datasets.pixels import pixels_of
from i2vcli.errors import I2VError
from i2vcli.pictures import CheckedPicture, Faults
from i2vcli.progress import progress
from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")
# Unlabelled pairs teach what is no relation; this many for each labelled one keeps that cheap.
UNRELATED_PER_RELATED = 2
HELD_OUT_EVERY = 20
ONE_SIDED = 0.5  # The surplus of one side over the other, as a share of a predicate's examples.


@dataclass
class Examples:
    subjects: Array
    objects: Array
    labels: Array  # (N, 2), of strings.
    holds: Array  # (N, P)
    picture: Array
    appearances: Array  # (N, 3, C)

    def layouts(self, chosen: Array, mirrored: Array | bool = False) -> Array:
        flip = np.reshape(mirrored, (-1, 1))
        sides = (self.subjects[chosen], self.objects[chosen])
        return layout(*(np.where(flip, b[:, [2, 1, 0, 3]] * [-1, 1, -1, 1], b) for b in sides))

    @property
    def held_out(self) -> Array:
        return self.picture % HELD_OUT_EVERY == HELD_OUT_EVERY - 1


def choose_predicates(
    pictures: Sequence[CheckedPicture], known: set[str], most: int, faults: Faults
) -> list[str]:
    counts = Counter(predicate for picture in pictures for _, predicate, _ in picture.relations)
    usable = [name for name, _ in counts.most_common() if name in known]
    for name in sorted(counts.keys() - known):
        faults.add("relations whose predicate has no word vector", name, counts[name])
    for name in usable[most:]:
        faults.add(f"relations beyond the {most} commonest predicates", name, counts[name])
    if not usable:
        raise I2VError(f'no predicate has a word vector, not even "{min(counts)}". Check --words.')
    return sorted(usable[:most])


def mirror_order(predicates: list[str], examples: Examples) -> Array:
    """For each predicate, the one that holds in the mirrored picture; -1 if that is not known."""
    other = {"left": "right", "right": "left"}
    mirrored = (" ".join(other.get(word, word) for word in name.split()) for name in predicates)
    order = np.array([predicates.index(name) if name in predicates else -1 for name in mirrored])
    # `west of` and `links von` have a side too, which only their examples give away.
    side = np.sign(centres(examples.subjects) - centres(examples.objects))[:, 0]
    sided = np.abs(side @ examples.holds) > ONE_SIDED * examples.holds.sum(axis=0)
    return np.where(sided & (order == np.arange(len(order))), -1, order)


def collect(
    pictures: Sequence[CheckedPicture], predicates: list[str], appearance: Embedder | None
) -> Examples:
    column = {name: index for index, name in enumerate(predicates)}
    random = np.random.default_rng(0)
    boxes, labels, holds, numbers, appearances = [], [], [], [], {}
    with progress("Reading the pictures", len(pictures)) as done:
        for number, picture in enumerate(pictures):
            related: dict[tuple[int, int], list[int]] = defaultdict(list)
            for subject, predicate, other in picture.relations:
                related[subject, other] += [column[predicate]] if predicate in column else []
            pairs = [pair for pair, columns in related.items() if columns]
            rest = [
                p for p in permutations(range(min(len(picture.labels), 50)), 2) if p not in related
            ]
            pairs += [
                rest[i]
                for i in random.permutation(len(rest))[: UNRELATED_PER_RELATED * max(len(pairs), 1)]
            ]
            if not pairs:
                continue
            own = np.zeros((len(pairs), len(predicates)), bool)
            for row, pair in enumerate(pairs):
                own[row, related.get(pair, [])] = True
            boxes.append(both := picture.boxes[np.array(pairs)])
            labels.append(np.array(picture.labels)[np.array(pairs)])
            holds.append(own)
            numbers.append(np.full(len(pairs), number))
            if appearance and picture.path:
                frame, regions = Frame.of(pixels_of(picture)), pair_regions(both[:, 0], both[:, 1])
                appearances[number] = by_pair(appearance.embed(frame, regions))
            done(number)
    joined, picture_of = np.concatenate(boxes), np.concatenate(numbers)
    size = next(iter(appearances.values())).shape[-1] if appearances else 1
    all_appearances = np.zeros((len(joined), 3, size), np.float16)
    if appearances:
        all_appearances[np.isin(picture_of, list(appearances))] = np.concatenate(
            list(appearances.values())
        )
    return Examples(
        joined[:, 0],
        joined[:, 1],
        np.concatenate(labels),
        np.concatenate(holds),
        picture_of,
        all_appearances,
    )
