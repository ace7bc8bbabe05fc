"""Measures what a camera does to a picture, and does the same to others. It needs no training."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from i2vcli.backends import Array
from i2vcli.datasets.pixels import decoded, encoded, resized
from i2vcli.video.frame import size_with_short_side

SAMPLES, PATCH = 24, 160
LEVELS = np.linspace(0, 100, 21)  # The percentiles that make up a curve of tones.
NOISES, BLURS = (0, 3, 6, 11), (0, 0.7, 1.2, 1.8)
# Of JPEG, by the footage's bits for each pixel. Detail alone cannot tell compression from blur.
QUALITIES = {0.02: (12, 25), 0.05: (25, 50), np.inf: (50, 95)}
GRAIN = 3  # In pixels.
BEST_FITS = 6  # Several flaws leave much the same trace, so each picture gets one of these.
MAX_SATURATION = 1.5


class Flaws(NamedTuple):
    noise: float  # In grey levels.
    quality: int  # Of JPEG, which stands for any codec.
    blur: float  # In pixels.

    def added_to(self, pixels: Array, random: Generator) -> Array:
        """A codec leaves noise as blotches, wipes out faint detail, and smooths its blocks."""
        height, width = pixels.shape[:2]
        pixels = cv2.GaussianBlur(pixels, (0, 0), self.blur) if self.blur else pixels
        grain = random.standard_normal((height // GRAIN + 1, width // GRAIN + 1, 3), np.float32)
        noisy = pixels + self.noise * cv2.resize(grain, (width, height))
        pixels = np.asarray(decoded(encoded(noisy.clip(0, 255).astype(np.uint8), self.quality)))
        return cv2.GaussianBlur(pixels, (0, 0), 0.6) if self.quality < 50 else pixels


class Exposure(NamedTuple):
    tones: Array  # Its brightness at each of LEVELS.
    cast: Array  # The mean of its two colour channels.
    saturation: float

    @classmethod
    def of(cls, pictures: Sequence[Array]) -> Exposure:
        rows = np.vstack([_luma_and_colour(one)[::4, ::4].reshape(-1, 3) for one in pictures])
        colours = rows[:, 1:]
        return cls(np.percentile(rows[:, 0], LEVELS), colours.mean(0), colours.std(0).mean() + 0.1)

    def changed_to(self, wanted: Exposure, pixels: Array) -> Array:
        levels = np.arange(256)
        gain = min(wanted.saturation / self.saturation, MAX_SATURATION)
        colours = (levels[:, None] - self.cast) * gain + wanted.cast
        curves = np.c_[np.interp(levels, self.tones, wanted.tones), colours]
        changed = cv2.LUT(_luma_and_colour(pixels), curves.clip(0, 255).astype(np.uint8)[None])
        return cv2.cvtColor(changed, cv2.COLOR_YCrCb2RGB)


def _luma_and_colour(pixels: Array) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)


def _detail(pictures: Sequence[Array]) -> Array:
    """Fine detail against coarse, in flat parts and at edges. Content hardly changes it."""
    bands = []
    for pixels in pictures:
        fine = _luma_and_colour(pixels).astype(np.float32)
        smooth = [fine, *(cv2.GaussianBlur(fine, (0, 0), reach) for reach in (0.7, 1.4, 2.8, 5.6))]
        bands.append(np.abs(np.diff([one[::3, ::3] for one in smooth], axis=0)).reshape(4, -1, 3))
    sizes = np.log(np.percentile(np.hstack(bands), [25, 50, 90], axis=1) + 0.05)
    return (sizes[:, :3] - sizes[:, 3:]) * [2, 1, 1]


class CameraLook:
    """`stills` and `frames` are samples of both domains, at the size that a detector sees."""

    def __init__(self, stills: Sequence[Array], frames: Sequence[Array], bits: float) -> None:
        self.usual, self.exposures = Exposure.of(stills), [Exposure.of([one]) for one in frames]
        whole, wanted, random = Exposure.of(frames), _detail(frames), np.random.default_rng(0)
        middles = [one[max(len(one) - PATCH, 0) // 2 :, -PATCH:][:PATCH] for one in stills]
        patches = [self.usual.changed_to(whole, np.ascontiguousarray(one)) for one in middles]

        def misfit(flaws: Flaws) -> float:
            return np.abs(_detail([flaws.added_to(one, random) for one in patches]) - wanted).mean()

        qualities = next(own for most, own in QUALITIES.items() if bits < most)
        choices = map(Flaws._make, product(NOISES, qualities, BLURS))
        self.flaws = sorted(choices, key=misfit)[:BEST_FITS]

    def given_to(self, pixels: Array, random: Generator) -> Array:
        exposure = self.exposures[random.integers(len(self.exposures))]
        flaws = self.flaws[random.integers(len(self.flaws))]
        return flaws.added_to(self.usual.changed_to(exposure, pixels), random)


def at_size(pixels: Array, short_side: int) -> Array:
    return resized(pixels, size_with_short_side(pixels.shape[1::-1], short_side))
