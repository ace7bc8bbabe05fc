"""Real files that readers get wrong. They are not ours to ship: set I2V_DATA to run these."""

import os
from pathlib import Path

import pytest

from i2vcli.video.decode import Video

DATA = Path(os.environ.get("I2V_DATA", "missing")).absolute() / "odd-videos"


@pytest.mark.skipif(not DATA.is_dir(), reason="I2V_DATA is not set")
@pytest.mark.parametrize(
    ("pattern", "size", "frames"),
    [
        ("dolbyVision*", (720, 1280), 4),
        ("sample_rotate*", (720, 1080), 30),
        ("hlg10*", (1920, 1080), 9),
        ("sample_android*", (1280, 720), 7),
        ("bbb*", (1137, 640), 120),
        ("carphone*", (193, 144), 120),
        ("bear*", (161, 121), 30),
        ("sample_h264*", (854, 480), 30),
        ("no_duration*", (1280, 720), 74),
        ("people*", (480, 270), 23),
    ],
)
def test_size_count_and_start(pattern, size, frames):
    video = Video(next(DATA.glob(pattern)))
    decoded = list(video.frames())
    assert decoded[0].rgb().shape[1::-1] == size
    assert (len(decoded), decoded[0].seconds, video.info().damaged) == (frames, 0, False)
