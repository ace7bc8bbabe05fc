"""A detector that remembers what it told the tracker."""

from collections.abc import Sequence

import numpy as np

from i2vcli.backends import Detections, Detector
from i2vcli.datasets.classes import naming
from i2vcli.video.frame import Frame


class Watched:
    """Held to `classes`, if given. It claims odds `lenience` times better than they are."""

    def __init__(
        self, detector: Detector, classes: Sequence[str] | None, lenience: float = 1.0
    ) -> None:
        self.labels, self._detector = detector.labels, detector
        class_of = naming(classes or self.labels, {})
        self._wanted = np.array([bool(class_of(label)) for label in self.labels])
        even = getattr(detector, "even_score", 0.5)
        self.even_score = even / (even + lenience * (1 - even))
        self.likely: dict[int, Detections] = {}  # By frame: what had even odds or better.

    def detect(self, frame: Frame) -> Detections:
        found = self._detector.detect(frame)
        found = found[self._wanted[found.classes]]
        self.likely[frame.index] = found[found.scores >= self.even_score]
        return found
