"""A made-up shift that nothing was tuned to: a sequence in fog, through a cheap camera."""

import shutil
from pathlib import Path

import av
import cv2
import numpy as np

from i2vcli.video.decode import Video

AIRLIGHT = np.array([190, 195, 200], np.float32)
CLEAR_AT_TOP, CLEAR_AT_BOTTOM = 0.1, 0.4  # The share of light that gets through. Up is far.


def fogged(sequence: Path, work: Path) -> Path:
    """A folder like the sequence's own."""
    folder = work / f"{sequence.name}-fog"
    if (output := folder / f"{folder.name}.mp4").exists():
        return folder
    ignored = shutil.ignore_patterns("*.mp4")
    shutil.copytree(sequence, folder, ignore=ignored, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    video, random = Video(sequence / f"{sequence.name}.mp4"), np.random.default_rng(0)
    clear = np.linspace(CLEAR_AT_TOP, CLEAR_AT_BOTTOM, video.size[1])[:, None, None]
    with av.open(str(output), "w") as container:
        stream = container.add_stream("libx264", round(video.fps), {"crf": "32"})
        stream.codec_context.width, stream.codec_context.height = video.size
        for frame in video.frames():
            pixels = clear * cv2.GaussianBlur(frame.rgb(), (0, 0), 1.5) + (1 - clear) * AIRLIGHT
            pixels += random.normal(0, 4, (*pixels.shape[:2], 1))
            container.mux(
                stream.encode(av.VideoFrame.from_ndarray(pixels.clip(0, 255).astype("u1")))
            )
        container.mux(stream.encode(None))
    return folder
