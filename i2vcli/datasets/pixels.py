"""A dataset's pictures as RGB, whether they are stored grey, CMYK, RGBA or turned."""

from pathlib import Path

import cv2
import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import I2VError
from i2vcli.pictures import CheckedPicture


def decoded(content: bytes, *, as_stored: bool = False) -> Array | None:
    flags = cv2.IMREAD_COLOR_RGB | (cv2.IMREAD_IGNORE_ORIENTATION if as_stored else 0)
    return cv2.imdecode(np.frombuffer(content, np.uint8), flags)


def encoded(pixels: Array, quality: int = 95) -> bytes:
    ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", ordered, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def read_pixels(path: Path, *, as_stored: bool = False) -> Array | None:
    """None for a picture that is missing or unreadable. `as_stored` leaves out the EXIF turn."""
    try:
        return decoded(path.read_bytes(), as_stored=as_stored)
    except OSError, cv2.error:
        return None


def pixels_of(picture: CheckedPicture) -> Array:
    pixels = read_pixels(picture.path, as_stored=picture.as_stored) if picture.path else None
    if pixels is None:
        raise I2VError(f"{picture.path}: no longer opens. Put it back, and run this again.")
    return pixels


def resized(pixels: Array, size: tuple[int, int]) -> Array:
    """Halving first keeps a big reduction free of aliasing."""
    while pixels.shape[1] > 2 * size[0] and pixels.shape[0] > 2 * size[1]:
        pixels = cv2.pyrDown(pixels)
    return cv2.resize(pixels, size)
