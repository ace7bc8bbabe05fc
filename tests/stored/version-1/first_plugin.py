"""A detector and a fact, added to i2v from outside."""

import cv2
import numpy as np
from pydantic import BaseModel

from i2vcli.backends import Detections, Optionless
from i2vcli.facts.objects import Objects
from i2vcli.video.frame import Frame


class RedDetector:
    """Finds patches of red."""

    labels = ("red thing",)

    class Options(BaseModel):
        min_pixels: int = 200

    def __init__(self, options: Options) -> None:
        self.options = options

    def detect(self, frame: Frame) -> Detections:
        red, green, blue = frame.rgb().astype(int).transpose(2, 0, 1)
        is_red = (red - np.maximum(green, blue) > 60).astype(np.uint8)
        patches = cv2.connectedComponentsWithStats(is_red)[2][1:]  # x, y, width, height, pixels
        patches = patches[patches[:, 4] >= self.options.min_pixels]
        boxes = np.hstack([patches[:, :2], patches[:, :2] + patches[:, 2:4]]).astype(float)
        return Detections(boxes, np.full(len(boxes), 0.9), np.zeros(len(boxes), int))


class GoingRight(Optionless):
    """Moves to the right, against the background."""

    about_pairs = False

    def scores(self, cells: Objects) -> np.ndarray:
        return cells.velocity.real.clip(0, 1)  # In sizes a second.
