"""A stretch of a graph's video, as H.264 that browsers play. It keeps none of the source's tags."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from i2vcli.boxes import Array
from i2vcli.graph.model import VideoInfo
from i2vcli.progress import progress
from i2vcli.video.container import open_stream
from i2vcli.video.decode import Video
from i2vcli.video.frame import Frame, Size
from i2vcli.video.sound import SAMPLE_RATE, has_sound, sound_between

MIN_SIDE, MAX_SIDE = 640, 1920  # Of the longer side: text must be legible, and encoding quick.
_TICK = Fraction(1, 90_000)
_BT709_MATRIX = 1


def _mp4(output: Path) -> OutputContainer:
    """With its index first, so that a browser can play it before it has all arrived."""
    return av.open(str(output), "w", "mp4", options={"movflags": "faststart"})


def _even_size(size: Size, least_side: int = 0) -> Size:
    zoom = min(max(*size, least_side), MAX_SIDE) / max(size)
    width, height = (max(round(side * zoom / 2), 1) * 2 for side in size)
    return width, height


class _Pictures:
    """An H.264 stream. `times` are when each picture starts, and when the last one ends."""

    def __init__(self, container: OutputContainer, size: Size, times: Array, fps: float) -> None:
        self.container, self.converter = container, VideoReformatter()
        self.ticks = np.round((times - times[0]) / float(_TICK)).astype(int).tolist()
        self.durations: dict[int | None, int] = {}
        rate, options = (
            Fraction(fps).limit_denominator(1001) or 1,
            {"preset": "veryfast", "bf": "0"},
        )
        self.stream = container.add_stream("libx264", rate, options | {"g": "60"})
        codec = self.stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, "yuv420p"
        codec.colorspace, codec.color_range = _BT709_MATRIX, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self.stream.time_base = codec.time_base = _TICK

    def add(self, number: int, pixels: Array) -> None:
        picture = self.converter.reformat(
            av.VideoFrame.from_ndarray(pixels),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        picture.pts, picture.time_base = self.ticks[number], _TICK
        self.durations[picture.pts] = self.ticks[number + 1] - self.ticks[number]
        self._write(picture)

    def finish(self) -> None:
        self._write(None)

    def _write(self, picture: av.VideoFrame | None) -> None:
        for packet in self.stream.encode(picture):
            packet.duration = self.durations.pop(
                packet.pts
            )  # Or the last frame would be cut short.
            self.container.mux(packet)


def encode_frames(frames: Iterable[Frame], size: Size, times: Array, output: Path) -> None:
    with _mp4(output) as container:
        size = _even_size(size)
        pictures = _Pictures(container, size, times, 1 / np.diff(times).mean())
        for number, frame in enumerate(frames):
            pictures.add(number, frame.rgb(size))
        pictures.finish()


def encode_video(
    info: VideoInfo,
    frames: tuple[int, int],
    output: Path,
    paint: Callable[[Array, int], Array] | None = None,
    *,
    sound: bool = False,
) -> None:
    """Each frame lasts as long as the input shows it. `paint` gets its pixels and its number."""
    video, (first, last) = Video(Path(info.path or "")), frames
    size = _even_size(video.size, MIN_SIDE if paint else 0)
    times = np.append(info.frame_times()[first:last], info.frame_ends()[last - 1])
    with progress(video.path.name, last - first) as done, _mp4(output) as container:
        pictures, audible = (
            _Pictures(container, size, times, info.fps),
            sound and has_sound(video.path),
        )
        audio = container.add_stream("aac", SAMPLE_RATE, layout="stereo") if audible else None
        shown_s = []  # By the file's own clock, which --fps does not change.
        for frame in video.frames_of(info, first, last):
            pixels, number = frame.rgb(size), frame.index - first
            pictures.add(number, paint(pixels.copy(), frame.index) if paint else pixels)
            shown_s.append(video.offset_s + frame.seconds)
            done(number)
        pictures.finish()
        if audio and shown_s:
            end_s = min(shown_s[0] + times[-1] - times[0], shown_s[-1] + 1 / video.fps)
            for samples in sound_between(video.path, shown_s[0], end_s):
                container.mux(audio.encode(samples))
            container.mux(audio.encode(None))


def copy_pictures(source: Path, output: Path) -> bool:
    """Copies an H.264 stream without decoding it. False if it holds frames that are not shown."""
    with open_stream(source) as (container, stream), _mp4(output) as copy:
        own = copy.add_stream_from_template(stream)
        # Cameras write their place and time into SEI units, which are of type 6.
        stripper = BitStreamFilterContext("filter_units=remove_types=6", stream, own)
        for packet in container.demux(stream):
            if packet.is_discard:
                return False
            for stripped in stripper.filter(packet) if packet.size else ():
                stripped.stream = own
                copy.mux(stripped)
    return True
