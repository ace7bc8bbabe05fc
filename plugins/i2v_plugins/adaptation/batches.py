"""Training batches for detectors: scaled, cropped and mirrored views of both domains."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from i2v_plugins.adaptation.augment import strong_augmentation
from i2v_plugins.adaptation.camera_look import SAMPLES, CameraLook, at_size
from i2v_plugins.adaptation.settings import AdaptSettings
from i2vcli.boxes import Array, areas, centres, clipped, sides
from i2vcli.datasets.footage import Footage, spread
from i2vcli.datasets.pixels import resized
from i2vcli.video.frame import Size, size_with_short_side

GREY = 114
# Photographs frame their subjects closely and cameras do not, so stills are mostly shrunk.
STILL_SCALES, FOOTAGE_SCALES = (0.25, 1.1), (0.8, 1.3)
# Shrunk, the near objects that a detector is sure of stand in for the far ones that it misses.
TARGET_SCALES = (0.4, 1.3)
AT_AN_OBJECT = 0.8  # The share of labelled crops that are aimed at one.
MIN_SHOWN, MIN_SIDE = 0.4, 3  # A box that is cut to less, or is thinner in pixels, is ignored.


@dataclass
class Example:
    pixels: Callable[[], Array]
    boxes: Array  # (N, 4), in fractions of the picture.
    classes: Array  # (N,), from 0; -1 marks a box to ignore.


@dataclass
class CropTransform:
    """A point at fractions f of a picture is at f * scale + offset in the view."""

    scale: Array  # Its x is negative in a mirrored view.
    offset: Array
    size: Size

    def place(self, boxes: Array, classes: Array) -> tuple[Array, Array]:
        whole = _ordered(boxes.reshape(-1, 2, 2) * self.scale + self.offset)
        shown = clipped(whole, *self.size)
        clear = (areas(shown) >= MIN_SHOWN * areas(whole)) & (sides(shown).min(axis=1) >= MIN_SIDE)
        return shown[areas(shown) > 0], np.where(clear, classes, -1)[areas(shown) > 0]

    def fractions(self, boxes: Array) -> Array:
        return _ordered((boxes.reshape(-1, 2, 2) - self.offset) / self.scale)

    def cut(self, pixels: Array) -> Array:
        scaled = resized(pixels, (int(abs(self.scale[0])), int(self.scale[1])))
        mirrored = self.scale[0] < 0
        left, top = int(-self.offset[0] - self.scale[0] * mirrored), int(-self.offset[1])
        scaled = scaled[:, ::-1] if mirrored else scaled
        return np.ascontiguousarray(scaled[top : top + self.size[1], left : left + self.size[0]])


def _ordered(corners: Array) -> Array:
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def random_crop(random: Generator, scaled: Size, crop: int | None, aims: Array) -> CropTransform:
    """`aims` (N, 2) are points, in fractions, of which one should be in view."""
    full = np.array(scaled)
    size, mirrored = np.minimum(full, crop or full), random.random() < 0.5
    corner = random.random(2) * (full - size)
    if len(aims) and random.random() < AT_AN_OBJECT:
        aim = np.abs(random.choice(aims) - [mirrored, 0])
        corner = (aim * full - random.uniform(0.25, 0.75, 2) * size).clip(0, full - size)
    offset = full * [mirrored, 0] - corner.astype(int)
    return CropTransform(full * [1 - 2 * mirrored, 1], offset, (int(size[0]), int(size[1])))


@dataclass
class View:
    pixels: Array
    transform: CropTransform
    boxes: Array = field(default_factory=lambda: np.zeros((0, 4)))  # In the view's pixels.
    classes: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    frame: int = -1  # Of the footage.


@dataclass
class Batch:
    source: list[View]
    target: list[View]


class Sampler:
    def __init__(
        self,
        settings: AdaptSettings,
        examples: Sequence[Example],
        footage: Footage | None,
        *,
        draws_footage: bool = True,
    ) -> None:
        self.settings, self.footage, self.draws_footage = settings, footage, draws_footage
        self.strong = settings.augment == "strong"
        self.crop = settings.crop if self.strong else None
        # Pictures without any object teach little, so they get at most a fifth of the draws.
        filled = np.array([(example.classes >= 0).any() for example in examples])
        weights = np.where(filled, 1, min(max(filled.sum(), 1) / max(4 * (~filled).sum(), 1), 1))
        self.examples, self.bounds = examples, np.cumsum(weights)
        self.look = None
        if footage and settings.labelled and settings.imitate:
            stills = [at_size(one.pixels(), settings.size) for one in spread(examples, SAMPLES)]
            frames = [frame.pixels() for frame in spread(footage.frames, SAMPLES)]
            self.look = CameraLook(stills, frames, footage.bits_per_pixel)

    def __call__(self, random: Generator) -> Batch:
        source = [self._labelled(random) for _ in range(self.settings.batch)]
        for view in source:
            if self.look and random.random() < self.settings.imitate:
                view.pixels = self.look.given_to(view.pixels, random)
        target: list[View] = []
        while self.footage and self.draws_footage and len(target) < self.settings.batch:
            target += self._unlabelled(random, self.footage)
        for view in source + target if self.strong else ():
            view.pixels = strong_augmentation(view.pixels, random)
        return Batch(source, target)

    def _short_side(self, random: Generator, scales: tuple[float, float]) -> int:
        return round(self.settings.size * np.exp(random.uniform(*np.log(scales)) * self.strong))

    def _example(self, random: Generator, short_side: int, crop: int | None) -> View:
        example = self.examples[np.searchsorted(self.bounds, random.random() * self.bounds[-1])]
        pixels = example.pixels()
        scaled = size_with_short_side(pixels.shape[1::-1], short_side)
        transform = random_crop(random, scaled, crop, centres(example.boxes[example.classes >= 0]))
        return View(
            transform.cut(pixels), transform, *transform.place(example.boxes, example.classes)
        )

    def _labelled(self, random: Generator) -> View:
        short_side = self._short_side(
            random, STILL_SCALES if self.settings.labelled else FOOTAGE_SCALES
        )
        if not self.crop or short_side > 0.65 * self.crop:
            return self._example(random, short_side, self.crop)
        tile = self.crop // 2  # Small pictures share a crop, four at a time.
        canvas = np.full((2 * tile, 2 * tile, 3), GREY, np.uint8)
        parts = [self._example(random, short_side, tile) for _ in range(4)]
        for part, (x, y) in zip(parts, ((0, 0), (tile, 0), (0, tile), (tile, tile)), strict=True):
            canvas[y : y + part.transform.size[1], x : x + part.transform.size[0]] = part.pixels
            part.boxes += (x, y, x, y)
        boxes, classes = (
            np.concatenate([getattr(p, key) for p in parts]) for key in ("boxes", "classes")
        )
        return View(canvas, parts[0].transform, boxes, classes)

    def _unlabelled(self, random: Generator, footage: Footage) -> list[View]:
        """A frame; under `--propagate both`, after the frame before it, in the same transform."""
        number = int(random.integers(len(footage.frames)))
        frame = footage.frames[number]
        scaled = size_with_short_side(frame.video_size, self._short_side(random, TARGET_SCALES))
        transform = random_crop(random, scaled, self.crop, np.zeros((0, 2)))
        which = (True, False) if self.settings.propagate == "both" else (False,)
        return [
            View(transform.cut(frame.pixels(previous=p)), transform, frame=number) for p in which
        ]
