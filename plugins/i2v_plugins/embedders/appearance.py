"""Colour histograms, with the first two stages of a ResNet-18 for texture and shape."""

import gzip
from functools import cache

import cv2
import numpy as np

from i2v_plugins.embedders.colour import ColourEmbedder
from i2v_plugins.hub import RESNET, graph_file
from i2v_plugins.onnx_session import Session
from i2vcli.backends import Array, Frame, box_scale, size_with_area, unit

CROP = (48, 96)  # Width and height. Larger crops, or a third stage, told people apart no better.
PICTURE_SIDE = 960  # As large as 720p, which is quicker to convert than to shrink.
BANDS, CHANNELS = 3, 128
LEARNED_SHARE = 0.35  # More does worse in colour, and less does worse in infrared.


@cache
def _network() -> Session:
    return Session(gzip.decompress(graph_file(RESNET, "appearance").read_bytes()))


class AppearanceEmbedder(ColourEmbedder):
    """Colour histograms and learned features of the upper, middle and lower part of each box."""

    key = "appearance"

    def embed(self, frame: Frame, boxes: Array) -> Array:
        frame = frame.brightened()
        colours, learned = super().embed(frame, boxes), np.zeros((0, BANDS * CHANNELS), np.float32)
        if len(boxes):
            size = min(frame.size, size_with_area(frame.size, PICTURE_SIDE))
            pixels, scaled = frame.rgb(size), boxes * box_scale(size) / box_scale(frame.size)
            crops = [
                cv2.resize(pixels[y1 : y2 + 1, x1 : x2 + 1], CROP, interpolation=cv2.INTER_AREA)
                for x1, y1, x2, y2 in scaled.astype(int).clip(0, box_scale(size) - 1)
            ]
            learned = unit(_network().run(np.stack(crops))[0])
        return np.hstack([colours * (1 - LEARNED_SHARE) ** 0.5, learned * LEARNED_SHARE**0.5])
