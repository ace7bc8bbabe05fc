"""A rectangle of known size on the ground, which turns places in the picture into metres."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from i2vcli.boxes import Array
from i2vcli.validation import Strict

Share = Annotated[float, Field(ge=0, le=1)]
Length = Annotated[float, Field(gt=0, le=100_000)]


class Ground(Strict):
    corners: list[tuple[Share, Share]] = Field(
        min_length=4, max_length=4, description="In order round it, in fractions of the picture."
    )
    metres: tuple[Length, Length] = Field(
        description="From the first corner to the second, and from the second to the third."
    )

    @model_validator(mode="after")
    def _goes_round(self) -> Self:
        edges = np.diff(np.array([*self.corners, *self.corners[:2]]) @ [1, 1j])
        turns = (edges[1:] * edges[:-1].conj()).imag
        if not ((turns > 1e-6).all() or (turns < -1e-6).all()):
            raise ValueError("the ground's corners must go round a rectangle. Put them in order")
        return self

    def places(self, points: Array) -> Array:
        """Points of the picture, as x + iy in fractions, in metres. NaN above the horizon."""
        import cv2

        rectangle = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self.metres
        corners = np.array(self.corners, np.float32)
        homography = cv2.getPerspectiveTransform(corners, rectangle.astype(np.float32))
        x, y, scale = homography @ [points.real, points.imag, np.ones(len(points))]
        is_ground = scale * (homography[2] @ [*corners.mean(axis=0), 1]) > 1e-9
        return np.where(is_ground, (x + 1j * y) / np.where(is_ground, scale, 1), np.nan)
