"""An image-text model that knows three words, so that what it should say is known."""

import numpy as np

from i2vcli.backends import ImageTextEmbedder, unit

COLOURS = ("red", "green", "blue")
SEEN = []


class Painter(ImageTextEmbedder):
    key, scale = "painter", 30.0

    def embed(self, frame, boxes):
        SEEN.extend((frame.index, *box) for box in boxes.tolist())
        pixels = frame.rgb().astype(int)
        is_coloured = 2 * pixels - pixels.sum(axis=2, keepdims=True) > 60
        shares = [
            is_coloured[y1:y2, x1:x2].mean(axis=(0, 1)) for x1, y1, x2, y2 in boxes.astype(int)
        ]
        return unit(np.c_[shares, np.full(len(boxes), 0.06)])

    def embed_text(self, phrases):
        # The shipped captions name colours too, so these words have a mark of their own.
        named = [[f"{colour}!" in phrase for colour in COLOURS] for phrase in phrases]
        return unit(np.c_[named, ~np.any(named, axis=1)] * 1.0)

    def ordinary(self):
        return np.vstack([[0, 0, 0, 0.3], 0.02 * np.eye(4)])
