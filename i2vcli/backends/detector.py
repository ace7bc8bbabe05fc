"""Detectors find the objects in one frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from i2vcli.boxes import Array, sides
from i2vcli.errors import I2VError
from i2vcli.plugin import Plugin
from i2vcli.video.frame import Frame

# Trackers get every detector's scores on one scale, on which this score is right half the time.
EVEN_SCORE = 0.85


@dataclass
class Detections:
    """Checks itself, so that a detector's mistake is named where it is made."""

    boxes: Array  # (N, 4): x1, y1, x2, y2, in pixels of the frame as a player shows it.
    scores: Array  # (N,), from 0 to 1.
    classes: Array  # (N,), indices into the detector's labels.

    def __post_init__(self) -> None:
        boxes, scores, classes = map(np.asarray, (self.boxes, self.scores, self.classes))
        boxes = boxes if boxes.size else np.zeros((0, 4))
        if fault := _fault(boxes, scores, classes):
            raise I2VError(f"a detector gave {fault}. Mend its plugin.")
        self.boxes, self.scores, self.classes = boxes, scores, classes.astype(int, copy=False)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(self.boxes[chosen], self.scores[chosen], self.classes[chosen])

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros((0, 4)), np.zeros(0), np.zeros(0, int))

    @classmethod
    def joined(cls, parts: Iterable[Detections]) -> Self:
        columns = zip(*((part.boxes, part.scores, part.classes) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))


def _fault(boxes: Array, scores: Array, classes: Array) -> str | None:
    if not (boxes.shape[1:] == (4,) and scores.shape == classes.shape == boxes.shape[:1]):
        shapes = f"{boxes.shape}, {scores.shape} and {classes.shape}"
        return f"boxes, scores and classes of the shapes {shapes}, and not (N, 4), (N,) and (N,)"
    if classes.dtype.kind not in "iuf" or ((classes < 0) | (classes % 1 != 0)).any():
        return "classes that are not indices into its labels"
    if not (in_range := (scores >= 0) & (scores <= 1)).all():
        return f"the score {scores[~in_range][0]:g}, where scores run from 0 to 1"
    if not (np.isfinite(boxes).all() and (sides(boxes) > -1).all()):
        return "a box that is not [x1, y1, x2, y2]"
    return None


class Detector(Plugin):
    """A detector needs only `labels` and `detect`."""

    group = "detectors"
    open_vocabulary: ClassVar[bool] = False  # Whether it finds whatever its option `classes` names.
    claims_last: ClassVar[bool] = False  # Whether other plugins are asked about a source first.
    labels: Sequence[str]
    even_score: float = 0.5  # The score at which its boxes are right half the time.
    batch_size: int = 1  # How many keyframes `detect_batch` is given.

    @staticmethod
    def claims(source: str) -> bool:
        """Whether it takes `--detector SOURCE`. The source then arrives as its option `model`."""
        return False

    def detect(self, frame: Frame) -> Detections:
        raise NotImplementedError

    def detect_batch(self, frames: Sequence[Frame]) -> list[Detections]:
        """The frames are of one size."""
        return list(map(self.detect, frames))

    def detect_window(self, frame: Frame, window: Array, pixels: float) -> Detections:
        """Detects only within the box `window`, which is in fractions of the frame.

        It scales that region to `pixels` times as many pixels as it gives a whole frame.
        """
        raise NotImplementedError

    @cached_property
    def takes_windows(self) -> bool:
        """Whether it is kept to a budget of pixels. By default, if it has `detect_window`."""
        return type(self).detect_window is not Detector.detect_window
