"""Average precision of detections, as Pascal VOC and as COCO define it."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass

import numpy as np

from i2vcli.backends import Detections
from i2vcli.boxes import Array, areas, iou, sides
from i2vcli.evaluation.relations import average_precision

MIN_IOU = 0.5


@dataclass
class Scored:
    """One picture. Classes are indices into one list, for the truth and for what was found."""

    boxes: Array
    classes: Array
    ignored: Array  # Finding one of these true boxes is neither right nor wrong.
    found: Detections


def voc_precision(pictures: Sequence[Scored], label: int) -> float:
    """All-point AP. A detection takes the true box that it overlaps most, or none."""
    outcomes: list[tuple[float, bool]] = []
    for picture in pictures:
        own = picture.classes == label
        found, ignored, taken = (
            picture.found[picture.found.classes == label],
            picture.ignored[own],
            set(),
        )
        overlaps = iou(found.boxes[:, None], picture.boxes[own])
        for index in np.argsort(-found.scores, kind="stable"):
            if overlaps[index].max(initial=0) < MIN_IOU:
                outcomes.append((found.scores[index], False))
            elif not ignored[best := overlaps[index].argmax()]:
                outcomes.append((found.scores[index], best not in taken))
                taken.add(best)
    hits = np.array([hit for _, hit in sorted(outcomes, key=lambda pair: -pair[0])], bool)
    return average_precision(hits, true_count(pictures, label))


def true_count(pictures: Sequence[Scored], label: int) -> int:
    return sum(int(((one.classes == label) & ~one.ignored).sum()) for one in pictures)


def coco_precisions(pictures: Sequence[Scored], labels: Sequence[int]) -> Array:
    """AP (10, labels) at each IoU from 0.5 to 0.95, by pycocotools. Ignored boxes are crowds."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def dataset(parts: list[tuple[Array, Array, Array]], key: str) -> COCO:
        rows = [
            {"image_id": number, "category_id": int(label), "iscrowd": 0, key: float(value)}
            | {"bbox": [*box[:2], *sides(box)], "area": areas(box)}
            for number, part in enumerate(parts)
            for box, label, value in zip(*part, strict=True)
        ]
        made = COCO()
        made.dataset = {
            "images": [{"id": number} for number in range(len(parts))],
            "categories": [{"id": label} for label in labels],
            "annotations": [row | {"id": number} for number, row in enumerate(rows, start=1)],
        }
        made.createIndex()
        return made

    with redirect_stdout(io.StringIO()):
        truth = dataset([(p.boxes, p.classes, p.ignored) for p in pictures], "iscrowd")
        found = dataset(
            [(p.found.boxes, p.found.classes, p.found.scores) for p in pictures], "score"
        )
        evaluation = COCOeval(truth, found, "bbox")
        evaluation.params.areaRng, evaluation.params.maxDets = [[0, np.inf]], [100]
        evaluation.evaluate()
        evaluation.accumulate()
    return evaluation.eval["precision"][..., 0, 0].mean(axis=1)


def detection_scores(
    pictures: Sequence[Scored], names: Sequence[str]
) -> dict[str, dict[str, float]]:
    """In percent, for each class that has true boxes, and their mean under "all"."""
    labels = [label for label in range(len(names)) if true_count(pictures, label)]
    rows = {
        names[label]: {
            "AP50 VOC": 100 * voc_precision(pictures, label),
            "AP50 COCO": 100 * float(coco[0]),
            "AP COCO": 100 * float(coco.mean()),
            "boxes": true_count(pictures, label),
        }
        for label, coco in zip(labels, coco_precisions(pictures, labels).T, strict=True)
    }
    every = list(rows.values())
    overall = {key: float(np.mean([row[key] for row in every])) for key in every[0]}
    return rows | {"all": overall | {"boxes": sum(row["boxes"] for row in every)}}
