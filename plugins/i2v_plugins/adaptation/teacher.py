"""A teacher that is better than the detector it is made of: that one, asked three ways."""

from functools import partial

import numpy as np

from i2v_plugins.detectors.exported.detector import ExportedDetector
from i2vcli.backends import Detections, Detector
from i2vcli.boxes import iou
from i2vcli.perception.cleaning import calibrated, non_maximum_suppression
from i2vcli.video.frame import Frame

# Scale, and whether mirrored. Two of these gained little, and a fourth no more.
TEST_TIME_AUGMENTATIONS = ((0.73, True), (1.0, False), (1.36, True))
SAME_IOU = 0.5


def weighted_boxes_fusion(answers: list[Detections]) -> Detections:
    """Boxes that agree become their weighted mean. An answer that lacks one counts as a 0."""
    found = Detections.joined(answers)
    boxes, scores, classes = found.boxes, found.scores, found.classes
    left, rows = np.ones(len(scores), bool), []
    for best in np.argsort(-scores, kind="stable"):
        if left[best]:
            same = left & (classes == classes[best]) & (iou(boxes[best], boxes) > SAME_IOU)
            same[best] = True
            left &= ~same
            box = np.average(boxes[same], axis=0, weights=scores[same])
            rows.append([*box, min(scores[same].sum() / len(answers), 1), classes[best]])
    table = np.reshape(rows, (-1, 6))
    return Detections(table[:, :4], table[:, 4], table[:, 5].astype(int))


class Teacher(Detector):
    def __init__(self, detector: Detector) -> None:
        self.labels = detector.labels
        # With its even score at a half, the mean of three means the same.
        self.scores = partial(calibrated, even_score=detector.even_score, onto=0.5)
        self.detectors = [
            detector.at_scale(scale) if isinstance(detector, ExportedDetector) else detector
            for scale, _ in TEST_TIME_AUGMENTATIONS
        ]

    def detect(self, frame: Frame) -> Detections:
        answers, width, mirror = [], frame.size[0], Frame.of(frame.rgb()[:, ::-1])
        mirror.index, mirror.seconds = frame.index, frame.seconds
        for detector, (_, mirrored) in zip(self.detectors, TEST_TIME_AUGMENTATIONS, strict=True):
            found = detector.detect(mirror if mirrored else frame)
            if mirrored:
                found.boxes[:, [0, 2]] = width - found.boxes[:, [2, 0]]
            found.scores = self.scores(found.scores)
            answers.append(non_maximum_suppression(found))
        return weighted_boxes_fusion(answers)
