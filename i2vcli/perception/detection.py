"""Runs the detector on keyframes, and puts every detector's answers on one footing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.backends import EVEN_SCORE, Detections, Detector, Embedder
from i2vcli.boxes import Array, covered, iou, sides
from i2vcli.errors import I2VError
from i2vcli.perception.keyframes import Keyframe
from i2vcli.perception.regions import detect_changes
from i2vcli.perception.schedule import Schedule

# Boxes that overlap more are one object: of one class, or of two (a car also called a truck).
SAME_CLASS_IOU, ANY_CLASS_IOU = 0.6, 0.8
# A less sure box this far inside another of its class is a part of it, unless itself sure.
PART_COVER, SURE = 0.85, 0.9


def calibrated(scores: Array, even_score: float, odds: float = 1.0) -> Array:
    """Scores on the scale of EVEN_SCORE, with their odds multiplied by `odds`."""
    lifted = scores * EVEN_SCORE * (1 - even_score) * odds
    return lifted / (lifted + (1 - scores) * (1 - EVEN_SCORE) * even_score)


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


@dataclass
class Detected:
    detections: Detections
    embeddings: Array
    repeated: Array


class DetectorRunner:
    """Takes the keyframes of one video in order.

    `odds` above 1 make trackers keep more doubtful objects. `classes` are the indices to keep.
    """

    def __init__(
        self,
        detector: Detector,
        embedder: Embedder,
        schedule: Schedule,
        odds: float = 1.0,
        classes: Sequence[int] | None = None,
    ) -> None:
        budget = schedule.budget if detector.takes_windows and not schedule.every else None
        self.schedule = schedule.model_copy(update={"budget": budget})
        self.detector, self.embedder, self.odds, self.classes = detector, embedder, odds, classes
        self._latest = Detections.empty()

    def run(self, keyframes: Sequence[Keyframe]) -> list[Detected]:
        answers = self._detect([keyframe for keyframe in keyframes if not keyframe.unchanged])
        detected = []
        for keyframe in keyframes:
            earlier = np.zeros((0, 4)) if keyframe.changed is None else self._latest.boxes
            self._latest = self._latest if keyframe.unchanged else next(answers)
            found = self.cleaned(self._latest)
            repeated = (found.boxes[:, None] == earlier).all(axis=2).any(axis=1)
            embeddings = self.embedder.embed(keyframe.frame, found.boxes)
            detected.append(Detected(found, embeddings, repeated))
        return detected

    def cleaned(self, found: Detections) -> Detections:
        """The wanted classes, with calibrated scores, and without duplicates."""
        if (last := found.classes.max(initial=0)) >= (count := len(self.detector.labels)):
            raise I2VError(f"a detector with {count} labels gave class {last}. Mend its plugin.")
        found = found if self.classes is None else found[np.isin(found.classes, self.classes)]
        scores = calibrated(found.scores, self.detector.even_score, self.odds)
        return non_maximum_suppression(Detections(found.boxes, scores, found.classes))

    def _detect(self, keyframes: list[Keyframe]) -> Iterator[Detections]:
        if self.schedule.budget:
            for one in keyframes:
                yield detect_changes(
                    self.detector, one.frame, one.changed, self._latest, self.schedule
                )
        else:
            yield from self.detector.detect_batch([keyframe.frame for keyframe in keyframes])
