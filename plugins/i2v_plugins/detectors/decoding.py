"""From a network's candidates to detections."""

import cv2
import numpy as np

from i2vcli.backends import Array, Detections, Size, clipped, sides


def best_candidates(
    scores: Array, boxes: Array, size: Size, min_score: float, nms_iou: float | None
) -> Detections:
    """Each of the boxes (Q, 4), in pixels, takes its likeliest class by `scores` (Q, C)."""
    found = Detections(clipped(boxes, *size), scores.max(axis=1), scores.argmax(axis=1))
    found = found[found.scores >= min_score]
    if nms_iou is None:
        return found
    rectangles = np.hstack([found.boxes[:, :2], sides(found.boxes)])
    kept = cv2.dnn.NMSBoxesBatched(rectangles, found.scores, found.classes.tolist(), 0, nms_iou)
    return found[np.array(kept, int)]
