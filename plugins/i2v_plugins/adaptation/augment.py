"""What video does to a picture, done on purpose. Nothing here moves an object."""

import cv2
import numpy as np
from numpy.random import Generator

from i2vcli.boxes import Array
from i2vcli.datasets.pixels import decoded, encoded

_LUMA = np.array([0.299, 0.587, 0.114])


def colour_jitter(pixels: Array, random: Generator) -> Array:
    brightness, contrast, saturation = np.exp(random.uniform(-0.4, 0.4, 3))
    saturation *= random.random() > 0.1
    mixing = saturation * np.eye(3) + (1 - saturation) * _LUMA
    mixing *= brightness * contrast * np.exp(random.uniform(-0.08, 0.08, (3, 1)))
    offset = np.full((3, 1), 110 * brightness * (1 - contrast))
    return cv2.transform(pixels, np.hstack([mixing, offset]))


def motion_blur(pixels: Array, random: Generator) -> Array:
    reach, angle = int(random.integers(1, 4)), random.normal(0, 0.6)  # Most motion is sideways.
    tip = np.round(reach * np.array([np.cos(angle), np.sin(angle)])).astype(int)
    kernel = cv2.line(np.zeros((2 * reach + 1,) * 2, np.float32), reach - tip, reach + tip, 1)
    return cv2.filter2D(pixels, -1, kernel / kernel.sum())


def gaussian_blur(pixels: Array, random: Generator) -> Array:
    return cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.4, 1.2))


def jpeg_compression(pixels: Array, random: Generator) -> Array:
    return np.asarray(decoded(encoded(pixels, int(random.integers(20, 80)))))


def random_erasing(pixels: Array, random: Generator) -> Array:
    pixels, extent = pixels.copy(), np.array(pixels.shape[:2])
    for _ in range(3):
        top, left = corner = (random.random(2) * extent).astype(int)
        bottom, right = corner + (random.uniform(0.03, 0.15, 2) * extent).astype(int)
        pixels[top:bottom, left:right] = random.integers(256, size=3)
    return pixels


_CHANCES = {
    colour_jitter: 0.8,
    motion_blur: 0.25,
    gaussian_blur: 0.2,
    jpeg_compression: 0.3,
    random_erasing: 0.4,
}


def strong_augmentation(pixels: Array, random: Generator) -> Array:
    for change, chance in _CHANCES.items():
        if random.random() < chance:
            pixels = change(pixels, random)
    return pixels
