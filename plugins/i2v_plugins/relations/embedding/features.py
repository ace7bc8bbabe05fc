"""What the static model sees of a pair: the same arrays in training and in use."""

from collections.abc import Callable
from typing import Protocol

import cv2
import numpy as np

from i2v_plugins.detectors.exported.card import ModelCard
from i2vcli.graph.boxes import Array, areas, centres, covered, iou, sides
from i2vcli.video.frame import Frame, size_with_area

MASK_SIDE = 32
LAYOUT_SIZE = 20
UNION_MARGIN = 10  # Pixels.
PICTURE_SIDE = 448


def union(subjects: Array, objects: Array) -> Array:
    corners = (
        np.minimum(subjects[:, :2], objects[:, :2]),
        np.maximum(subjects[:, 2:], objects[:, 2:]),
    )
    return np.hstack(corners)


def layout(subjects: Array, objects: Array) -> Array:
    """(N, LAYOUT_SIZE), free of scale. The first eight are the boxes within their union."""
    subjects, objects = (
        np.hstack([b[:, :2], np.maximum(b[:, 2:], b[:, :2] + 1)]) for b in (subjects, objects)
    )
    both = union(subjects, objects)
    origin, extent = np.tile(both[:, :2], 2), np.tile(sides(both), 2)
    offset = centres(subjects) - centres(objects)
    parts = [
        (subjects - origin) / extent,
        (objects - origin) / extent,
        np.arcsinh(offset / sides(subjects)),
        np.arcsinh(offset / sides(objects)),
        np.log(sides(subjects) / sides(objects)) / 2,
        np.log(sides(subjects)[:, 1] / sides(subjects)[:, 0]),
        np.log(sides(objects)[:, 1] / sides(objects)[:, 0]),
        iou(subjects, objects),
        covered(subjects, objects),
        covered(objects, subjects),
        np.log(areas(both) / (areas(subjects) + areas(objects))) / 2,
    ]
    return np.column_stack(parts).astype(np.float32)


class Appearance(Protocol):
    """Describes regions of a picture."""

    def describe(self, frame: Frame, boxes: Array) -> Array:
        """(N, C) for boxes (N, 4) in the frame's pixels."""


class PooledMap:
    """The mean of a frozen backbone's feature map within each box."""

    def __init__(self, feature_map: Callable[..., Array]) -> None:
        self.feature_map = feature_map

    def describe(self, frame: Frame, boxes: Array) -> Array:
        size = tuple(max(side, 32) for side in size_with_area(frame.size, PICTURE_SIDE))
        features = self.feature_map(
            pixels=cv2.resize(frame.rgb(), size, interpolation=cv2.INTER_AREA)[None]
        )[0]
        fractions = boxes / (frame.size * 2)
        rows = _shares(fractions[:, 1], fractions[:, 3], features.shape[1])
        columns = _shares(fractions[:, 0], fractions[:, 2], features.shape[2])
        weights = (rows[:, :, None] * columns[:, None]).reshape(len(boxes), -1)
        return weights.astype(np.float32) @ features.reshape(len(features), -1).T


class RegionVectors:
    """An adapted detector's RoI features, at the scale that it was trained at."""

    def __init__(self, run: Callable[..., Array], short_side: int) -> None:
        self.run, self.card = run, ModelCard(labels=[], short_side=short_side)

    def describe(self, frame: Frame, boxes: Array) -> Array:
        size = self.card.input_size(frame.size, 0)
        scaled = boxes * (size * 2) / (frame.size * 2)
        return self.run(pixels=frame.rgb(size)[None], boxes=scaled.astype(np.float32))


def appearance_of(run: Callable[..., Array], detector_side: int | None) -> Appearance:
    """`run` takes the inputs of the model's backbone.onnx."""
    return RegionVectors(run, detector_side) if detector_side else PooledMap(run)


def _shares(low: Array, high: Array, count: int) -> Array:
    """How much of each interval lies in each of `count` equal bins."""
    edges = np.linspace(0, 1, count + 1)
    inside = (np.minimum(high[:, None], edges[1:]) - np.maximum(low[:, None], edges[:-1])).clip(0)
    return inside / np.maximum(inside.sum(axis=1, keepdims=True), 1e-9)


def pair_looks(appearance: Appearance, frame: Frame, subjects: Array, objects: Array) -> Array:
    """(N, 3, C): subject, object, and their union with a margin."""
    around = union(subjects, objects) + np.array([-1, -1, 1, 1]) * UNION_MARGIN
    described = appearance.describe(frame, np.concatenate([subjects, objects, around]))
    return np.stack(np.split(described, 3), axis=1).astype(np.float16)
