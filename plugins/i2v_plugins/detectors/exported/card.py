"""What a warm run must know of a model, without torch."""

from pydantic import BaseModel

from i2vcli.video.frame import Size, size_with_area, size_with_short_side

MAX_STRETCH = 4  # A sliver of a picture is squeezed to this shape, or it would have no rows left.
CELL, LEAST_SIDE = 32, 192


def whole_cells(side: float) -> int:
    """Anchors stay in place only on whole cells, and proposals need enough of them."""
    return max(round(side / CELL) * CELL, LEAST_SIDE)


class ModelCard(BaseModel):
    labels: list[str]
    fixed_size: Size | None = None  # Set for models that are trained at one size only.
    padding: tuple[int, int, int] | None = None  # Fills that size, where pictures keep their shape.
    short_side: int | None = None  # Or at one scale.
    even_score: float = 0.5
    nms_iou: float | None = None  # Set for models that find an object several times.

    def input_size(self, size: Size, side: int) -> Size:
        if self.short_side:
            width, height = size_with_short_side(size, self.short_side)
            return whole_cells(width), whole_cells(height)
        shape = (min(size[0], size[1] * MAX_STRETCH), min(size[1], size[0] * MAX_STRETCH))
        return self.fixed_size or size_with_area(shape, side)
