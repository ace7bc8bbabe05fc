"""One decoded picture, turned and stretched as a player shows it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from i2vcli.boxes import Array

if TYPE_CHECKING:  # Commands that read no video start faster without the codecs.
    from av import VideoFrame
    from av.video.reformatter import VideoReformatter

Size = tuple[int, int]  # Width, height.
# FFmpeg's numbers for colour matrices. Its scaler refuses the others, so the nearest stands in.
_UNSPECIFIED, _BT2020 = 2, 9
_CONVERTIBLE = frozenset({0, 1, _UNSPECIFIED, 4, 5, 6, 7, _BT2020})
DIM, MAX_GAIN = 110, 12  # A picture whose brightest grey level is lower than DIM gets a gain.
HAZY, BLACK = 60, 20  # One whose darkest is above HAZY has a veil, which is lifted down to BLACK.


def size_with_area(size: Size, side: float) -> Size:
    """The same shape, with as many pixels as a square of this side."""
    scale = side / (size[0] * size[1]) ** 0.5
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def size_with_short_side(size: Size, side: int) -> Size:
    """The same shape, though no longer than twice this side, and never under 32 pixels."""
    scale = min(side / min(size), 2 * side / max(size))
    return max(round(size[0] * scale), 32), max(round(size[1] * scale), 32)


def gain_for(thumbnail: Array) -> float:
    brightest = np.partition(thumbnail, rank := thumbnail.size * 99 // 100, axis=None)[rank]
    return float(np.clip((DIM / max(brightest, 1)) ** 1.25, 1, MAX_GAIN))


def amplified(pixels: Array, gain: float, veil: float = 0.0) -> Array:
    import cv2

    pixels = cv2.subtract(pixels, (veil,) * 3) if veil else pixels
    return pixels if gain == 1 else cv2.convertScaleAbs(pixels, alpha=gain)


@dataclass(frozen=True)
class Orientation:
    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, picture: VideoFrame) -> Self:
        """From the display matrix, which sends (x, y) to (ax + cy, bx + dy)."""
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def apply(self, pixels: Array) -> Array:
        import cv2

        pixels = cv2.transpose(pixels) if self.transposed else pixels
        pixels = cv2.flip(pixels, 1) if self.flip_x else pixels
        return cv2.flip(pixels, 0) if self.flip_y else np.ascontiguousarray(pixels)


@dataclass
class Frame:
    """Pixels are converted on demand, straight to the size asked for."""

    index: int
    seconds: float
    size: Size
    picture: VideoFrame
    orientation: Orientation
    follows_pause: bool = False  # The recording stood still before it.
    gain: float = 1.0
    veil: float = 0.0  # Grey levels that are taken off before the gain.

    def __post_init__(self) -> None:
        if self.picture.colorspace not in _CONVERTIBLE:
            self.picture.colorspace = _BT2020 if self.picture.colorspace > _BT2020 else _UNSPECIFIED

    @classmethod
    def of(cls, pixels: Array) -> Self:
        """A still picture, from (height, width, 3) bytes."""
        from av import VideoFrame

        picture = VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
        return cls(0, 0.0, (picture.width, picture.height), picture, Orientation())

    def brightened(self) -> Self:
        """Itself, unless it is dark. Models of daylight pictures see little in a dark one."""
        gain = gain_for(self._thumbnail)
        return replace(self, gain=gain * self.gain) if gain > 1 else self

    def cleared(self) -> Self:
        """Brightened if it is dark, and given back its contrast if it is hazy."""
        darkest, brightest = np.percentile(self._thumbnail, [1, 99])
        if (veil := min(2 * (darkest - HAZY), darkest - BLACK)) <= 0:
            return self.brightened()
        return replace(self, veil=veil, gain=min(brightest / (brightest - veil), MAX_GAIN))

    @cached_property
    def _thumbnail(self) -> Array:
        from av.video.reformatter import VideoReformatter

        return self.grey((64, 48), VideoReformatter())

    def rgb(self, size: Size | None = None) -> Array:
        """(height, width, 3) bytes."""
        from av.video.reformatter import VideoReformatter

        return self._pixels("rgb24", size or self.size, VideoReformatter())

    def grey(self, size: Size, scaler: VideoReformatter) -> Array:
        """(height, width) bytes. Reusing one scaler saves its set-up on every frame."""
        # The luma as it is. From any other matrix, FFmpeg would go by way of RGB.
        return self._pixels("gray", size, scaler, "ITU601")

    def _pixels(
        self, layout: str, size: Size, scaler: VideoReformatter, matrix: str | None = None
    ) -> Array:
        width, height = size[::-1] if self.orientation.transposed else size
        scaled = scaler.reformat(self.picture, width, height, layout, matrix, threads=1)
        return amplified(self.orientation.apply(scaled.to_ndarray()), self.gain, self.veil)
