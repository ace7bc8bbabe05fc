"""Trains a CycleGAN on crops at true scale, and translates whole pictures with it."""

import math

import cv2
import numpy as np
import torch
from numpy.random import Generator
from pydantic import Field
from torch import Tensor

from i2v_plugins.adaptation.batches import random_crop
from i2v_plugins.translators.cyclegan.networks import CycleGan
from i2vcli.backends import TranslateJob, Translator
from i2vcli.boxes import Array
from i2vcli.datasets.pixels import pixels_of, resized
from i2vcli.devices import resolve_device
from i2vcli.training.loop import Stage, train
from i2vcli.validation import Strict
from i2vcli.video.frame import size_with_short_side

PAPER, LAPTOP = (64, 9, 256), (16, 3, 96)  # Width, residual blocks and crop.


def flat_then_falling(step: int, steps: int) -> float:
    return min(1.0, 2 * (1 - step / steps))


def _tensor(pixels: Array, height: int, width: int) -> Tensor:
    """(1, 3, height, width), mirrored at the edges to fill that size."""
    missing = (height - pixels.shape[0], width - pixels.shape[1])
    padded = cv2.copyMakeBorder(pixels, 0, missing[0], 0, missing[1], cv2.BORDER_REFLECT)
    return torch.from_numpy(padded).permute(2, 0, 1)[None] / 127.5 - 1


class CycleGanTranslator(Translator):
    """Learns the footage's look, as the STMP paper does. Wants a GPU."""

    class Options(Strict):
        width: int | None = Field(None, ge=4, le=256, description="Default: by the preset.")
        blocks: int | None = Field(None, ge=1, le=32)
        crop: int | None = Field(None, ge=32, le=1024, multiple_of=4)
        learning_rate: float = Field(2e-4, gt=0)

    options: Options

    def __init__(self, options: Options) -> None:
        self.options = options

    def fit(self, job: TranslateJob) -> None:
        settings, options = job.settings, self.options
        usual = LAPTOP if settings.preset == "laptop" else PAPER
        crop, self.size = options.crop or usual[2], settings.size

        def batch(random: Generator) -> tuple[Tensor, ...]:
            still = pixels_of(job.pictures[random.integers(len(job.pictures))])
            frame = job.footage.frames[int(random.integers(len(job.footage.frames)))].pixels()
            crops = [
                random_crop(random, self._working_size(p), crop, np.zeros((0, 2)))
                for p in (still, frame)
            ]
            return tuple(
                _tensor(w.cut(p), crop, crop) for w, p in zip(crops, (still, frame), strict=True)
            )

        torch.manual_seed(settings.seed)
        model = CycleGan(options.width or usual[0], options.blocks or usual[1], crop)
        optimiser = torch.optim.Adam(model.parameters(), options.learning_rate, (0.5, 0.999))
        stage = Stage("checkpoint", model, optimiser, batch, settings.steps, flat_then_falling)
        stage.max_gradient = math.inf
        train(stage, job.folder, settings.device, settings.seed)
        self.device = resolve_device(settings.device)
        self.generator = model.generators[0].to(self.device)

    def _working_size(self, pixels: Array) -> tuple[int, int]:
        """True scale, unless the picture is larger than the detector will see it."""
        size = (pixels.shape[1], pixels.shape[0])
        return min(size, size_with_short_side(size, self.size))

    @torch.no_grad()
    def translate(self, pixels: Array, random: Generator) -> Array:
        width, height = self._working_size(pixels)
        sides = (max(-(-side // 4) * 4, 16) for side in (height, width))
        made = self.generator(_tensor(resized(pixels, (width, height)), *sides).to(self.device))
        made = ((made[0, :, :height, :width].permute(1, 2, 0) + 1) * 127.5).round().byte()
        return resized(made.cpu().contiguous().numpy(), (pixels.shape[1], pixels.shape[0]))
