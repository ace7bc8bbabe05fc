"""Puts every detector's answers on one footing."""

import numpy as np

from i2vcli.backends import EVEN_SCORE, Detections
from i2vcli.boxes import Array, covered, iou, sides

# Boxes that overlap more are one object: of one class, or of two (a car also called a truck).
SAME_CLASS_IOU, ANY_CLASS_IOU = 0.6, 0.8
# A less sure box this far inside another of its class is a part of it, unless itself sure.
PART_COVER, SURE = 0.85, 0.9


def calibrated(
    scores: Array, even_score: float, odds: float = 1.0, onto: float = EVEN_SCORE
) -> Array:
    """Scores on a scale whose even score is `onto`, with their odds multiplied by `odds`."""
    lifted = scores * onto * (1 - even_score) * odds
    return lifted / (lifted + (1 - scores) * (1 - onto) * even_score)


def non_maximum_suppression(found: Detections) -> Detections:
    found = found[sides(found.boxes).min(axis=1) >= 1]
    found = found[np.argsort(-found.scores, kind="stable")]
    boxes = found.boxes
    overlap = iou(boxes[:, None], boxes)
    same_class = found.classes[:, None] == found.classes
    nested = covered(boxes[:, None], boxes) > PART_COVER
    nested = (nested | nested.T) & (found.scores < SURE)
    repeats = (overlap > ANY_CLASS_IOU) | (same_class & ((overlap > SAME_CLASS_IOU) | nested))
    keep = np.ones(len(boxes), bool)
    for index in range(len(boxes)):
        if keep[index]:
            keep[index + 1 :] &= ~repeats[index, index + 1 :]
    return found[keep]
