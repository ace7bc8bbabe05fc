"""What must be known of a model to run it without torch."""

from pydantic import BaseModel

from i2vcli.backends import Size, size_with_area, size_with_short_side

EXPORT_VERSION = 4  # Raise it when an export would give other answers.
CARD = "card"  # Its key in an ONNX model's metadata.
MAX_STRETCH = 4  # A sliver of a picture is squeezed to this shape, or it would have no rows left.
STRIDE, LEAST_SIDE = 32, 192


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

    def input_size(self, size: Size, side: int) -> Size:
        if self.short_side:
            width, height = size_with_short_side(size, self.short_side)
            return padded_to_stride(width), padded_to_stride(height)
        shape = (min(size[0], size[1] * MAX_STRETCH), min(size[1], size[0] * MAX_STRETCH))
        return self.fixed_size or size_with_area(shape, side)
