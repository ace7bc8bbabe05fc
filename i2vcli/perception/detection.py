"""Runs the detector on keyframes, and puts every detector's answers on one footing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.backends import EVEN_SCORE, Detections, Detector, Embedder
from i2vcli.boxes import Array, areas, box_scale, covered, iou, sides
from i2vcli.errors import I2VError
from i2vcli.perception.attention import Attention
from i2vcli.perception.keyframes import Keyframe, share_of
from i2vcli.perception.regions import WHOLE, blocks_under, detect_changes, look_closer
from i2vcli.perception.schedule import Schedule

# Boxes that overlap more are one object: of one class, or of two (a car also called a truck).
SAME_CLASS_IOU, ANY_CLASS_IOU = 0.6, 0.8
# A less sure box this far inside another of its class is a part of it, unless itself sure.
PART_COVER, SURE = 0.85, 0.9
SMALL_AREA = (
    0.0012  # Of the picture. A smaller object is found only now and then, unless looked at closely.
)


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
        exact = schedule.every or not detector.takes_windows
        self.schedule = schedule.model_copy(update={"budget": None, "short": None} if exact else {})
        self.detector, self.embedder, self.odds, self.classes = detector, embedder, odds, classes
        self.attention, self._latest = Attention(), Detections.empty()
        self._embeddings: dict[bytes, Array] = {}
        # With a budget, each answer steers the next keyframe.
        self.batch_size = 1 if self.schedule.budget or self.schedule.short else detector.batch_size

    def run(self, keyframes: Sequence[Keyframe]) -> list[Detected]:
        answers = self._detect([keyframe for keyframe in keyframes if not keyframe.unchanged])
        detected = []
        for keyframe in keyframes:
            self._latest = self._latest if keyframe.unchanged else next(answers)
            found = self.cleaned(self._latest)
            known = {} if keyframe.changed is None else self._embeddings
            keys = [box.tobytes() for box in found.boxes]
            repeated = np.array([key in known for key in keys], bool)
            new = iter(
                self.embedder.embed(keyframe.frame, found.boxes[~repeated])
                if not repeated.all()
                else ()
            )
            self._embeddings = {key: known[key] if key in known else next(new) for key in keys}
            detected.append(
                Detected(found, np.array([self._embeddings[key] for key in keys]), repeated)
            )
            if self.schedule.budget:
                rate = self.schedule.rate(share_of(keyframe.changed))
                self.attention.spend(-rate * float(np.ptp(keyframe.times)))
            if self.schedule.budget or self.schedule.short:
                self.attention.learn(keyframe.stirred, self._sure(found, keyframe))
        return detected

    def cleaned(self, found: Detections) -> Detections:
        """The wanted classes, with calibrated scores, and without duplicates."""
        if (last := found.classes.max(initial=0)) >= (count := len(self.detector.labels)):
            raise I2VError(f"a detector with {count} labels gave class {last}. Mend its plugin.")
        found = found if self.classes is None else found[np.isin(found.classes, self.classes)]
        scores = calibrated(found.scores, self.detector.even_score, self.odds)
        return non_maximum_suppression(Detections(found.boxes, scores, found.classes))

    def _sure(self, found: Detections, keyframe: Keyframe) -> Array:
        return found.boxes[found.scores >= EVEN_SCORE] / box_scale(keyframe.frame.size)

    def _detect(self, keyframes: list[Keyframe]) -> Iterator[Detections]:
        detector, schedule = self.detector, self.schedule
        if not (schedule.budget or schedule.short):
            yield from detector.detect_batch([keyframe.frame for keyframe in keyframes])
            return
        for one in keyframes:
            if schedule.short:
                pixels = 1.0 if self.attention.sees_small_things() else schedule.short
                found, spent = detector.detect_window(one.frame, WHOLE, pixels), 0.0
            else:
                found, spent = detect_changes(
                    detector, one.frame, one.changed, self._latest, schedule
                )
            if one.stirred is not None:
                boxes = np.vstack([self._sure(self.cleaned(found), one), self.attention.known])
                explained = blocks_under(boxes[areas(boxes) > SMALL_AREA], one.stirred.shape, 1)
                unexplained = self.attention.heeded(one.stirred) & ~explained
                found, more = look_closer(detector, one.frame, unexplained, found)
                spent += more
            self.attention.spend(spent * (len(one.times) > 1))
            yield found
