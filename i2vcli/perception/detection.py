"""Runs the detector on keyframes, and embeds what it finds."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from i2vcli.backends import EVEN_SCORE, Detections, Detector, Embedder
from i2vcli.boxes import Array, areas, box_scale
from i2vcli.errors import I2VError
from i2vcli.perception.attention import Attention
from i2vcli.perception.cleaning import calibrated, non_maximum_suppression
from i2vcli.perception.keyframes import Keyframe, share_of
from i2vcli.perception.regions import WHOLE, blocks_under, detect_changes, look_closer
from i2vcli.perception.schedule import Schedule
from i2vcli.perception.supervision import Student

FOREGROUND_SCORE = 0.6  # A surer box is left out when the background is followed.
# Of the picture. A smaller object is found only now and then, unless looked at closely.
SMALL_AREA = 0.0012


@dataclass
class Detected:
    keyframe: Keyframe
    detections: Detections
    embeddings: Array
    repeated: Array
    foreground: Array  # Boxes.
    attention: Attention  # As this keyframe left it.


@dataclass
class DetectorRunner:
    """Takes the keyframes of one video in order."""

    detector: Detector
    embedder: Embedder
    schedule: Schedule
    students: Sequence[Student] = ()
    wanted: Sequence[int] | None = None  # The classes on which they are checked.
    min_score: float = 0.0  # Less sure boxes are not embedded, nor passed on.
    odds: float = 1.0  # Above 1, trackers keep more doubtful objects.
    classes: Sequence[int] | None = None  # The indices to keep.

    def __post_init__(self) -> None:
        detectors = (self.detector, *self.students)
        if self.schedule.every or not all(one.takes_windows for one in detectors):
            self.schedule = self.schedule.model_copy(update={"budget": None, "short": None})
        self.attention, self._latest = Attention(), Detections.empty()
        self._embeddings: dict[bytes, Array] = {}
        # Then each answer bears on the next keyframe.
        self._is_steered = bool(self.schedule.budget or self.schedule.short or self.students)
        self.batch_size = 1 if self._is_steered else self.detector.batch_size

    def run(self, keyframes: Sequence[Keyframe]) -> list[Detected]:
        changed = [keyframe for keyframe in keyframes if not keyframe.unchanged]
        answers: Iterator[Detections] = map(self._answer, changed)
        if changed and not self._is_steered:
            answers = iter(self.detector.detect_batch([keyframe.frame for keyframe in changed]))
        detected = []
        for keyframe in keyframes:
            self._latest = self._latest if keyframe.unchanged else next(answers)
            found = self.cleaned(self._latest)
            if self.schedule.budget:
                rate = self.schedule.rate(share_of(keyframe.changed))
                self.attention.spend(-rate * float(np.ptp(keyframe.times)))
            if self.schedule.budget or self.schedule.short:
                self.attention.learn(keyframe.stirred, self._sure(found, keyframe))
            detected.append(self._described(keyframe, found))
        return detected

    def cleaned(self, found: Detections) -> Detections:
        """The classes to keep, with calibrated scores, and without duplicates."""
        if (last := found.classes.max(initial=0)) >= (count := len(self.detector.labels)):
            raise I2VError(f"a detector with {count} labels gave class {last}. Mend its plugin.")
        found = _of_classes(found, self.classes)
        scores = calibrated(found.scores, self.detector.even_score, self.odds)
        return non_maximum_suppression(Detections(found.boxes, scores, found.classes))

    def _described(self, keyframe: Keyframe, found: Detections) -> Detected:
        foreground = found.boxes[found.scores >= FOREGROUND_SCORE]
        found = found[found.scores >= self.min_score]
        known = {} if keyframe.changed is None else self._embeddings
        keys = [box.tobytes() for box in found.boxes]
        repeated = np.array([key in known for key in keys], bool)
        unknown = found.boxes[~repeated]
        new = iter(self.embedder.embed(keyframe.frame, unknown) if len(unknown) else ())
        self._embeddings = {key: known[key] if key in known else next(new) for key in keys}
        embeddings = np.array([self._embeddings[key] for key in keys])
        return Detected(keyframe, found, embeddings, repeated, foreground, deepcopy(self.attention))

    def _sure(self, found: Detections, keyframe: Keyframe) -> Array:
        return found.boxes[found.scores >= EVEN_SCORE] / box_scale(keyframe.frame.size)

    def _answer(self, keyframe: Keyframe) -> Detections:
        found, spent = (
            self._supervised(keyframe) if self.students else self._look(self.detector, keyframe)
        )
        self.attention.spend(spent * (len(keyframe.times) > 1))
        return found

    def _supervised(self, keyframe: Keyframe) -> tuple[Detections, float]:
        """A student's look while it is trusted, and otherwise or at a check, the teacher's."""
        trust, seconds = self.attention.trust, keyframe.frame.seconds
        trust.keyframes, answers, missed = trust.keyframes + 1, {}, 0.0
        if trust.student is not None:
            student = self.students[trust.student]
            answers[student] = own = self._look(student, keyframe)
            missed = float(self._unexplained(keyframe, own[0]).mean())
            if not trust.is_due(seconds, missed):
                trust.left_to_students += 1
                return own

        def new_in(look: tuple[Detections, float]) -> Detections:
            """Boxes that are kept from earlier keyframes are the same for all."""
            found = self.cleaned(_of_classes(look[0], self.wanted))
            return found[~(found.boxes[:, None] == self._latest.boxes).all(axis=2).any(axis=1)]

        def answer_of(student: Student) -> Detections:
            return new_in(answers.get(student) or self._look(student, keyframe))

        taught = self._look(self.detector, keyframe)
        if trust.is_due(seconds, missed):
            unexplained = float(self._unexplained(keyframe, taught[0]).mean())
            trust.check(seconds, self.students, new_in(taught), unexplained, answer_of)
        return taught

    def _look(self, detector: Detector, keyframe: Keyframe) -> tuple[Detections, float]:
        """What is there now, and the pixels of the budget that it took."""
        schedule, frame = self.schedule, keyframe.frame
        if schedule.short:
            pixels = 1.0 if self.attention.sees_small_things() else schedule.short
            found, spent = detector.detect_window(frame, WHOLE, pixels), 0.0
        elif schedule.budget:
            found, spent = detect_changes(detector, frame, keyframe.changed, self._latest, schedule)
        else:
            return detector.detect(frame), 0.0
        unexplained = self._unexplained(keyframe, found, SMALL_AREA)
        found, more = look_closer(detector, frame, unexplained, found)
        return found, spent + more

    def _unexplained(self, keyframe: Keyframe, found: Detections, least_area: float = 0) -> Array:
        """The blocks that changed where no object is or was."""
        if keyframe.stirred is None:
            return np.zeros((1, 1), bool)
        boxes = np.vstack([self._sure(self.cleaned(found), keyframe), self.attention.known])
        explained = blocks_under(boxes[areas(boxes) > least_area], keyframe.stirred.shape, 1)
        return self.attention.heeded(keyframe.stirred) & ~explained


def _of_classes(found: Detections, classes: Sequence[int] | None) -> Detections:
    return found if classes is None else found[np.isin(found.classes, classes)]
