"""What the static model sees of a pair: the same arrays in training and in use."""

from collections.abc import Callable

import cv2
import numpy as np

from i2v_plugins.detectors.exported.card import ModelCard
from i2vcli.backends import (
    Array,
    Embedder,
    Frame,
    areas,
    box_scale,
    centres,
    covered,
    iou,
    sides,
    size_with_area,
    union,
)

MASK_SIDE = 32
LAYOUT_SIZE = 20
UNION_MARGIN = 10  # Pixels.
PICTURE_SIDE = 448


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


class PooledMap(Embedder):
    """The mean of a frozen backbone's feature map within each box."""

    def __init__(self, feature_map: Callable[..., Array]) -> None:
        self.feature_map = feature_map

    def embed(self, frame: Frame, boxes: Array) -> Array:
        size = tuple(max(side, 32) for side in size_with_area(frame.size, PICTURE_SIDE))
        features = self.feature_map(
            cv2.resize(frame.rgb(), size, interpolation=cv2.INTER_AREA)[None]
        )[0]
        fractions = boxes / box_scale(frame.size)
        rows = _shares(fractions[:, 1], fractions[:, 3], features.shape[1])
        columns = _shares(fractions[:, 0], fractions[:, 2], features.shape[2])
        weights = (rows[:, :, None] * columns[:, None]).reshape(len(boxes), -1)
        return weights.astype(np.float32) @ features.reshape(len(features), -1).T


class RegionVectors(Embedder):
    """An adapted detector's RoI features, at the scale that it was trained at."""

    def __init__(self, run: Callable[..., Array], short_side: int) -> None:
        self.run, self.card = run, ModelCard(labels=[], short_side=short_side)

    def embed(self, frame: Frame, boxes: Array) -> Array:
        size = self.card.input_size(frame.size, 0)
        scaled = boxes * box_scale(size) / box_scale(frame.size)
        return self.run(frame.rgb(size)[None], scaled.astype(np.float32))


def appearance_of(run: Callable[..., Array], detector_side: int | None, key: str) -> Embedder:
    """`run` takes the inputs of the model's backbone.onnx."""
    embedder = RegionVectors(run, detector_side) if detector_side else PooledMap(run)
    embedder.key = key
    return embedder


def _shares(low: Array, high: Array, count: int) -> Array:
    """How much of each interval lies in each of `count` equal bins."""
    edges = np.linspace(0, 1, count + 1)
    inside = (np.minimum(high[:, None], edges[1:]) - np.maximum(low[:, None], edges[:-1])).clip(0)
    return inside / np.maximum(inside.sum(axis=1, keepdims=True), 1e-9)


def pair_regions(subjects: Array, objects: Array) -> Array:
    """(3 × N, 4): the subjects, the objects, and their unions with a margin."""
    around = union(subjects, objects) + np.array([-1, -1, 1, 1]) * UNION_MARGIN
    return np.concatenate([subjects, objects, around])


def by_pair(embeddings: Array) -> Array:
    """The embeddings of `pair_regions`, as (N, 3, C)."""
    return np.stack(np.split(embeddings, 3), axis=1).astype(np.float16)
