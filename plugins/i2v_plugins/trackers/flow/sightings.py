"""A keyframe's detections, freed of duplicates, with the colours that tell objects apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from i2v_plugins.trackers.flow.keyframes import Segment
from i2v_plugins.trackers.flow.pace import Pace
from i2v_plugins.trackers.flow.windows import detect_changes
from i2vcli.backends import Detections
from i2vcli.graph.boxes import Array, covered, iou, sides
from i2vcli.video.frame import Frame, size_with_area

# This tracker's thresholds are on DETR's scale, where a box of this score is right half the time.
# Other detectors' odds are scaled to match.
EVEN_SCORE = 0.85
# Boxes that overlap more are one object: of one class, or of two (a car also called a truck).
SAME_CLASS_IOU, ANY_CLASS_IOU = 0.6, 0.8
# A less sure box this far inside another of its class is a part of it, unless itself sure.
PART_COVER, SURE = 0.85, 0.9
_BANDS, _LEVELS = 3, 6
# Finer steps near grey and black, where most clothes and cars are.
_LIGHTNESS = np.digitize(np.arange(256), [20, 45, 80, 130, 190]).astype(np.uint8)
_CHROMA = np.digitize(np.arange(256), [112, 122, 128, 134, 144]).astype(np.uint8)


@dataclass
class Sightings:
    found: Detections
    looks: Array  # (N, D), of unit length: the dot product of two is their likeness.
    repeated: Array  # (N,): kept from an earlier keyframe, and so no new evidence.


def distinct(found: Detections) -> Detections:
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


def colour_looks(frame: Frame, boxes: Array) -> Array:
    """Root colour histograms of the upper, middle and lower part of each box's middle."""
    size = size_with_area(frame.size, 480)
    lab = cv2.cvtColor(frame.rgb(size), cv2.COLOR_RGB2Lab)
    along_x, along_y = np.linspace(0.25, 0.75, 10), np.linspace(0.08, 0.92, _BANDS * 10)
    scaled = boxes * (np.array(size * 2) / (frame.size * 2))
    xs = (scaled[:, :1] + sides(scaled)[:, :1] * along_x).astype(int).clip(0, size[0] - 1)
    ys = (scaled[:, 1:2] + sides(scaled)[:, 1:] * along_y).astype(int).clip(0, size[1] - 1)
    pixels = lab[ys[:, :, None], xs[:, None, :]].reshape(len(boxes) * _BANDS, 100, 3)
    colours = _LIGHTNESS[pixels[..., 0]].astype(int) * _LEVELS + _CHROMA[pixels[..., 1]]
    colours = colours * _LEVELS + _CHROMA[pixels[..., 2]]
    bins = _LEVELS**3
    slots = colours + np.arange(len(colours))[:, None] * bins
    counts = np.bincount(slots.ravel(), minlength=len(colours) * bins)
    return np.sqrt(counts.reshape(len(boxes), _BANDS * bins) / (100 * _BANDS), dtype=np.float32)


class Lookout:
    """Takes segments in order, and says what their keyframes show."""

    def __init__(self, detector: Any, pace: Pace) -> None:
        self.detector, self.pace = detector, pace
        self.known = Detections(np.zeros((0, 4)), np.zeros(0), np.zeros(0, int))

    def sight(self, segments: list[Segment]) -> list[Sightings]:
        even, sightings = getattr(self.detector, "even_score", 0.5), []
        answers = self._detect([segment for segment in segments if not segment.unchanged])
        for segment in segments:
            kept = np.zeros((0, 4)) if segment.changed is None else self.known.boxes
            self.known = self.known if segment.unchanged else next(answers)
            sightings.append(_sightings(segment.keyframe, self.known, even, kept))
        return sightings

    def _detect(self, segments: list[Segment]) -> Iterator[Detections]:
        detector, frames = self.detector, [segment.keyframe for segment in segments]
        if self.pace.budget:
            for segment in segments:
                yield detect_changes(
                    detector, segment.keyframe, segment.changed, self.known, self.pace
                )
        elif hasattr(detector, "detect_batch"):
            yield from detector.detect_batch(frames)
        else:
            yield from map(detector.detect, frames)


def _sightings(frame: Frame, found: Detections, even: float, kept: Array) -> Sightings:
    lifted = found.scores * EVEN_SCORE * (1 - even)
    scores = lifted / (lifted + (1 - found.scores) * (1 - EVEN_SCORE) * even)
    found = distinct(Detections(found.boxes, scores, found.classes))
    repeated = (found.boxes[:, None] == kept).all(axis=2).any(axis=1)
    return Sightings(found, colour_looks(frame, found.boxes), repeated)
