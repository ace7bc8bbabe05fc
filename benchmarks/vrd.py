"""Predicate recall on VRD's test split: the true boxes and labels are given."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from common import parser, table, unpacked

from i2v_plugins.relations.embedding.model import DEFAULT, EmbeddingModel
from i2vcli.datasets.labels import read_labels
from i2vcli.pictures import CheckedPicture

Guess = Callable[[CheckedPicture, np.ndarray], list[tuple[str, float]]]


def triplets(picture: CheckedPicture) -> list[tuple[str, str, str]]:
    return [(picture.labels[s], verb, picture.labels[o]) for s, verb, o in picture.relations]


def recall(
    pictures: Sequence[CheckedPicture], guess: Guess, seen: set[tuple[str, str, str]]
) -> list[float]:
    """R@50 with one guess for each labelled triplet: over all, and over those not in `seen`."""
    hits, unseen = [], []
    for picture in (picture for picture in pictures if picture.relations):
        guesses = guess(picture, np.array([relation[::2] for relation in picture.relations]))
        kept = np.argsort([-score for _, score in guesses], kind="stable")[:50]
        hits += [
            n in kept and guesses[n][0] == verb for n, (_, verb, _) in enumerate(picture.relations)
        ]
        unseen += [triplet not in seen for triplet in triplets(picture)]
    return [100 * float(np.mean(hits)), 100 * float(np.mean(np.array(hits)[unseen]))]


def by_frequency(train: Sequence[CheckedPicture]) -> Guess:
    counts = defaultdict(Counter)
    for subject, verb, other in (triplet for picture in train for triplet in triplets(picture)):
        counts[subject, other][verb] += 1
    overall = sum(counts.values(), Counter())
    return lambda picture, pairs: [
        counts.get((picture.labels[s], picture.labels[o]), overall).most_common(1)[0]
        for s, o in pairs
    ]


def by_model(model: EmbeddingModel) -> Guess:
    def guess(picture: CheckedPicture, pairs: np.ndarray) -> list[tuple[str, float]]:
        boxes, labels = picture.boxes[pairs], np.array(picture.labels)[pairs]
        chances = model.chances(
            model.embed_boxes(boxes[:, 0], boxes[:, 1], labels), model.predicates
        )
        return [(model.predicates[row.argmax()], row.max()) for row in chances]

    return guess


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", type=Path, help="default: the shipped one")
    arguments = options.parse_args()
    folder = unpacked(arguments.data / "relations/vrd.tar.xz", arguments.work)
    train, test = (
        read_labels(folder / f"annotations_{split}.json")[0] for split in ("train", "test")
    )
    seen = {triplet for picture in train for triplet in triplets(picture)}
    model = EmbeddingModel(arguments.model or DEFAULT)
    methods = {"label-pair frequency": by_frequency(train), "static model": by_model(model)}
    table(
        ("method", "R@50", "zero-shot R@50"),
        ((n, *recall(test, m, seen)) for n, m in methods.items()),
    )


if __name__ == "__main__":
    main()
