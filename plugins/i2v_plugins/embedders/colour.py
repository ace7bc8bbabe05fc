"""Colour histograms: the cheapest way to tell objects apart."""

import cv2
import numpy as np

from i2vcli.backends import Array, Embedder, Frame, box_scale, sides, size_with_area

PICTURE_SIDE = 480
_BANDS, _LEVELS = 3, 6
# Finer steps near grey and black, where most clothes and cars are.
_LIGHTNESS = np.digitize(np.arange(256), [20, 45, 80, 130, 190]).astype(np.uint8)
_CHROMA = np.digitize(np.arange(256), [112, 122, 128, 134, 144]).astype(np.uint8)


class ColourEmbedder(Embedder):
    """Root colour histograms of the upper, middle and lower part of each box."""

    key = "colour"

    def embed(self, frame: Frame, boxes: Array) -> Array:
        size = size_with_area(frame.size, PICTURE_SIDE)
        along_x, along_y = np.linspace(0.25, 0.75, 10), np.linspace(0.08, 0.92, _BANDS * 10)
        scaled = boxes * (box_scale(size) / box_scale(frame.size))
        xs = (scaled[:, :1] + sides(scaled)[:, :1] * along_x).astype(int).clip(0, size[0] - 1)
        ys = (scaled[:, 1:2] + sides(scaled)[:, 1:] * along_y).astype(int).clip(0, size[1] - 1)
        pixels = frame.rgb(size)[ys[:, :, None], xs[:, None, :]].reshape(-1, 100, 3)
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab) if len(boxes) else pixels
        colours = _LIGHTNESS[pixels[..., 0]].astype(int) * _LEVELS + _CHROMA[pixels[..., 1]]
        colours = colours * _LEVELS + _CHROMA[pixels[..., 2]]
        bins = _LEVELS**3
        slots = colours + np.arange(len(colours))[:, None] * bins
        counts = np.bincount(slots.ravel(), minlength=len(colours) * bins)
        return np.sqrt(counts.reshape(len(boxes), _BANDS * bins) / (100 * _BANDS), dtype=np.float32)
