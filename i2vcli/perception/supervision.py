"""A camera's student detects. Its teacher checks it now and then, and takes over if they differ."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from i2vcli.backends import EVEN_SCORE, Detections, Detector, best_pairs
from i2vcli.boxes import Array, iou
from i2vcli.perception.cleaning import calibrated
from i2vcli.video.frame import Frame

# The wait for the next check doubles each time that one confirms who should detect.
LEAST_WAIT_S, MOST_WAIT_S = 1.0, 32.0
SOONER_IN_DOUBT = 8
MISSED_SHARE = 0.003  # Of the picture. So much change with no box may be what a student missed.
# A student takes over when it agrees on this share of the sure objects, and stops at less.
GAINS_TRUST, KEEPS_TRUST = 0.8, 0.65
MEMORY = 0.6  # What is left of earlier checks at each new one.
LEAST_OBJECTS = 2.5  # Agreeing on fewer proves nothing, though missing one does.
SAME_IOU, PLAUSIBLE, CERTAIN = 0.4, 0.6, 0.97


class Student(Detector):
    """A detector that answers with its teacher's classes and scores.

    `classes` has the teacher's number for each of its own, or -1 to leave that one out.
    """

    def __init__(self, detector: Detector, teacher: Detector, classes: Sequence[int]) -> None:
        self.detector, self.classes = detector, np.array(classes)
        self.labels, self.even_score = teacher.labels, teacher.even_score

    @cached_property
    def takes_windows(self) -> bool:
        return self.detector.takes_windows

    def detect(self, frame: Frame) -> Detections:
        return self._translated(self.detector.detect(frame))

    def detect_window(self, frame: Frame, window: Array, pixels: float) -> Detections:
        return self._translated(self.detector.detect_window(frame, window, pixels))

    def _translated(self, found: Detections) -> Detections:
        found = found[self.classes[found.classes] >= 0]
        scores = calibrated(found.scores, self.detector.even_score, onto=self.even_score)
        return Detections(found.boxes, scores, self.classes[found.classes])


@dataclass
class Trust:
    """What the checks of one video have shown so far."""

    student: int | None = None  # The one that detects; None while the teacher does.
    tallies: dict[int, tuple[float, float]] = field(default_factory=dict)  # Agreed, of all.
    checked_s: float = -math.inf
    wait_s: float = LEAST_WAIT_S
    usually_unexplained: float = 0.0  # By the teacher too: shadows and leaves.
    is_hurried: bool = False  # Then a trusted student is checked as seldom as ever.
    keyframes: int = 0
    left_to_students: int = 0

    def is_due(self, seconds: float, unexplained: float) -> bool:
        """`unexplained` is the share of the picture that changed where a student has no box."""
        if self.is_hurried and self.student is not None:
            return seconds - self.checked_s >= MOST_WAIT_S
        in_doubt = unexplained > MISSED_SHARE + 2 * self.usually_unexplained
        wait_s = max(self.wait_s / SOONER_IN_DOUBT, LEAST_WAIT_S) if in_doubt else self.wait_s
        return seconds - self.checked_s >= wait_s

    def check(
        self,
        seconds: float,
        students: Sequence[Student],
        taught: Detections,
        unexplained: float,
        answer_of: Callable[[Student], Detections],
    ) -> None:
        """Decides who detects next. `taught` and `unexplained` are from the teacher's answer."""
        before, self.checked_s = self.student, seconds
        self.usually_unexplained = max(MEMORY * self.usually_unexplained, unexplained)

        def agreement(number: int) -> float:
            student = students[number]
            earlier = np.multiply(self.tallies.get(number, (0, 0)), MEMORY)
            agreed, total = (earlier + tally(taught, answer_of(student))).tolist()
            self.tallies[number] = agreed, total
            if not np.isin(taught.classes[taught.scores >= CERTAIN], student.classes).all():
                return 0.0  # It could never find that object.
            is_open = total < LEAST_OBJECTS and agreed >= KEEPS_TRUST * total
            return math.nan if is_open else agreed / total

        shares = {} if before is None else {before: agreement(before)}
        if before is None or shares[before] < KEEPS_TRUST:
            shares |= {n: agreement(n) for n in range(len(students)) if n != before}
            able = [number for number, share in shares.items() if share >= GAINS_TRUST]
            self.student = max(able, key=shares.__getitem__, default=None)
        if self.student != before:
            self.wait_s = 2 * LEAST_WAIT_S
        elif not any(map(math.isnan, shares.values())):
            self.wait_s = min(2 * self.wait_s, MOST_WAIT_S)

    def __str__(self) -> str:
        return f"a student detected {self.left_to_students:,} of {self.keyframes:,} keyframes alone"


def tally(one: Detections, other: Detections) -> tuple[int, int]:
    """Of the sure objects of both: how many the other side finds too, and how many there are."""
    one, other = one[one.scores >= PLAUSIBLE], other[other.scores >= PLAUSIBLE]
    overlaps = iou(one.boxes[:, None], other.boxes) * (one.classes[:, None] == other.classes)
    rows, columns = best_pairs(overlaps * (overlaps >= SAME_IOU))
    sure, also_sure = one.scores >= EVEN_SCORE, other.scores >= EVEN_SCORE
    return int(sure[rows].sum() + also_sure[columns].sum()), int(sure.sum() + also_sure.sum())
