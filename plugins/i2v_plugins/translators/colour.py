"""Colour statistics (Reinhard, Ashikhmin, Gooch, Shirley, 2001), which need no training."""

import cv2
import numpy as np
from numpy.random import Generator
from pydantic import Field

from i2vcli.backends import TranslateJob, Translator
from i2vcli.boxes import Array
from i2vcli.datasets.footage import spread
from i2vcli.validation import Strict

FRAMES = 200
MAX_STRETCH = 2.0  # Stretching a flat picture further would only bring out its noise.


def _lab(pixels: Array) -> tuple[Array, Array, Array]:
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)
    mean, deviation = cv2.meanStdDev(lab)
    return lab, mean[:, 0], deviation[:, 0]


class ColourTranslator(Translator):
    """Gives each picture the mean and spread of a frame's colours. Takes seconds."""

    class Options(Strict):
        strength: float = Field(1.0, ge=0, le=1)

    def __init__(self, options: Options) -> None:
        self.strength = options.strength

    def fit(self, job: TranslateJob) -> None:
        self.statistics = [_lab(frame.pixels())[1:] for frame in spread(job.footage.frames, FRAMES)]

    def translate(self, pixels: Array, random: Generator) -> Array:
        lab, mean, deviation = _lab(pixels)
        wanted_mean, wanted_deviation = self.statistics[random.integers(len(self.statistics))]
        gain = (
            np.minimum(wanted_deviation / np.maximum(deviation, 1e-3), MAX_STRETCH) ** self.strength
        )
        offset = mean + self.strength * (wanted_mean - mean) - gain * mean
        moved = cv2.transform(lab, np.column_stack([np.diag(gain), offset]))
        return cv2.cvtColor(moved, cv2.COLOR_Lab2RGB)
