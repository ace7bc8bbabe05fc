"""What must be known of a model to run it without torch."""

import numpy as np
from pydantic import BaseModel

from i2vcli.backends import (
    Array,
    Size,
    box_scale,
    centres,
    sides,
    size_with_area,
    size_with_short_side,
)

EXPORT_VERSION = 4  # Raise it when an export would give other answers.
CARD = "card"  # Its key in an ONNX model's metadata.
MAX_STRETCH = 4  # A sliver of a picture is squeezed to this shape, or it would have no rows left.
STRIDE, LEAST_SIDE = 32, 192
TRAINED_SCALES = (0.8, 1.0)  # A model of one scale takes no less, and gains nothing from more.


def padded_to_stride(side: float) -> int:
    """Anchors stay in place only on multiples of the stride, and proposals need enough of them."""
    return max(round(side / STRIDE) * STRIDE, LEAST_SIDE)


class ModelCard(BaseModel):
    labels: list[str]
    fixed_size: Size | None = None  # Set for models that are trained at one size only.
    padding: tuple[int, int, int] | None = None  # Fills that size, where pictures keep their shape.
    short_side: int | None = None  # Or at one scale.
    brightens: bool = False  # Set for models that were trained on cleared frames.
    even_score: float = 0.5
    nms_iou: float | None = None  # Set for models that find an object several times.

    def input_size(self, size: Size, side: int, scale: float = 1.0) -> Size:
        if self.short_side:
            short_side = round(self.short_side * np.clip(scale, *TRAINED_SCALES))
            width, height = size_with_short_side(size, short_side)
            return padded_to_stride(width), padded_to_stride(height)
        shape = (min(size[0], size[1] * MAX_STRETCH), min(size[1], size[0] * MAX_STRETCH))
        return self.fixed_size or size_with_area(shape, round(side * scale))

    def corners(self, window: Array, size: Size) -> Array:
        """A window, in fractions, as whole pixels of an input of this size."""
        corners = (window * box_scale(size)).round().astype(int)
        if not self.short_side:
            return corners
        extent = (-(-sides(corners) // STRIDE) * STRIDE).clip(LEAST_SIDE)
        corner = (centres(corners) - extent / 2).clip(0, size - extent).astype(int)
        return np.concatenate([corner, corner + extent])
