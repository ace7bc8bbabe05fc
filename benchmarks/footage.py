"""The clips that are timed, and footage that is made from others: larger, longer or in fog."""

import shutil
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from i2vcli.video.decode import Video
from i2vcli.video.frame import Frame

DOG, PETS = "clips/dog-fetch-720p.mp4", "videos/PETS09-S2L1/PETS09-S2L1.mp4"
MALL, NIGHT = "videos/MOT16-11/MOT16-11.mp4", "videos/MOT16-11-night/MOT16-11-night.mp4"
MOTORWAY, CARS = "clips/motorway-a40.mp4", "clips/two-cars-pass.mp4"
SIZE_720P = (1280, 720)
AIRLIGHT = np.array([190, 195, 200], np.float32)
CLEAR_AT_TOP, CLEAR_AT_BOTTOM = 0.1, 0.4  # The share of light that gets through. Up is far.


def recoded(clip: Path, output: Path, pixels_of: Callable[[Frame], np.ndarray], crf: int) -> None:
    video = Video(clip)
    with av.open(str(output), "w") as container:
        rate = Fraction(video.fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"crf": str(crf)})
        for frame in video.frames():
            picture = av.VideoFrame.from_ndarray(pixels_of(frame))
            if not frame.index:
                stream.codec_context.width, stream.codec_context.height = (
                    picture.width,
                    picture.height,
                )
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))


def in_720p(clip: Path, work: Path) -> Path:
    if Video(clip).size == SIZE_720P:
        return clip
    if not (output := work / f"{clip.stem}-720p.mp4").exists():
        recoded(clip, output, lambda frame: frame.rgb(SIZE_720P), 23)
    return output


def looped(clip: Path, output: Path, length_s: float) -> Path:
    """The clip over and over, without coding it again."""
    with av.open(str(clip)) as source, av.open(str(output), "w") as copy:
        stream = source.streams.video[0]
        own, start = copy.add_stream_from_template(stream), 0
        while start * stream.time_base < length_s:
            source.seek(0)
            for packet in (packet for packet in source.demux(stream) if packet.size):
                packet.stream, packet.pts, packet.dts = own, packet.pts + start, packet.dts + start
                copy.mux(packet)
            start += stream.duration
    return output


def fogged(sequence: Path, work: Path) -> Path:
    """A folder like the sequence's own, with a made-up shift: fog, through a cheap camera."""
    folder = work / f"{sequence.name}-fog"
    if (output := folder / f"{folder.name}.mp4").exists():
        return folder
    ignored = shutil.ignore_patterns("*.mp4")
    shutil.copytree(sequence, folder, ignore=ignored, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    video, random = Video(sequence / f"{sequence.name}.mp4"), np.random.default_rng(0)
    clear = np.linspace(CLEAR_AT_TOP, CLEAR_AT_BOTTOM, video.size[1])[:, None, None]

    def foggy(frame: Frame) -> np.ndarray:
        pixels = clear * cv2.GaussianBlur(frame.rgb(), (0, 0), 1.5) + (1 - clear) * AIRLIGHT
        pixels += random.normal(0, 4, (*pixels.shape[:2], 1))
        return pixels.clip(0, 255).astype("u1")

    recoded(video.path, output, foggy, 32)
    return folder
