"""A teacher that is better than its student: the same weights, asked three ways."""

import numpy as np

from i2v_plugins.adaptation.step import as_detector
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2vcli.backends import Detections, Detector
from i2vcli.boxes import iou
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
    def __init__(self, network: FasterRcnn) -> None:
        self.labels, self.detectors = (
            network.card.labels,
            [as_detector(network) for _ in TEST_TIME_AUGMENTATIONS],
        )
        for detector, (scale, _) in zip(self.detectors, TEST_TIME_AUGMENTATIONS, strict=True):
            side = round(scale * network.run_card.short_side)
            detector.card = detector.card.model_copy(update={"short_side": side})

    def detect(self, frame: Frame) -> Detections:
        answers, width, mirror = [], frame.size[0], Frame.of(frame.rgb()[:, ::-1])
        for detector, (_, mirrored) in zip(self.detectors, TEST_TIME_AUGMENTATIONS, strict=True):
            answers.append(found := detector.detect(mirror if mirrored else frame))
            if mirrored:
                found.boxes[:, [0, 2]] = width - found.boxes[:, [2, 0]]
        return weighted_boxes_fusion(answers)
