"""What a warm run must know of a model, without transformers."""

from pydantic import BaseModel

from i2vcli.video.frame import Size, size_with_area

MAX_STRETCH = 4  # A sliver of a picture is squeezed to this shape, or it would have no rows left.


class ModelCard(BaseModel):
    labels: list[str]
    fixed_size: Size | None  # Set for models that are trained at one size only.
    even_score: float = 0.5
    int8: bool = False

    def input_size(self, size: Size, side: int) -> Size:
        shape = (min(size[0], size[1] * MAX_STRETCH), min(size[1], size[0] * MAX_STRETCH))
        return self.fixed_size or size_with_area(shape, side)
