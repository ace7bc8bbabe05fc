"""A stretch of a graph's video, as H.264 that browsers play. It keeps none of the source's tags."""

from collections.abc import Callable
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
from i2vcli.video.sound import SAMPLE_RATE, has_sound, sound_between

MIN_SIDE, MAX_SIDE = 640, 1920  # Of the longer side: text must be legible, and encoding quick.
_TICK = Fraction(1, 90_000)
_BT709_MATRIX = 1


def _mp4(output: Path) -> OutputContainer:
    """With its index first, so that a browser can play it before it has all arrived."""
    return av.open(str(output), "w", "mp4", options={"movflags": "faststart"})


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
    longer = max(video.size)
    zoom = min(max(longer, MIN_SIDE if paint else 0), MAX_SIDE) / longer
    width, height = (max(round(side * zoom / 2), 1) * 2 for side in video.size)
    times = np.append(info.frame_times()[first:last], info.frame_ends()[last - 1])
    ticks = np.round((times - times[0]) / float(_TICK)).astype(int).tolist()
    durations: dict[int | None, int] = {}
    with progress(video.path.name, last - first) as done, _mp4(output) as container:
        rate = Fraction(info.fps).limit_denominator(1001) or 1
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "bf": "0", "g": "60"})
        codec, converter = stream.codec_context, VideoReformatter()
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace, codec.color_range = _BT709_MATRIX, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        stream.time_base = codec.time_base = _TICK
        audible = sound and has_sound(video.path)
        audio = container.add_stream("aac", SAMPLE_RATE, layout="stereo") if audible else None

        def write(picture: av.VideoFrame | None) -> None:
            for packet in stream.encode(picture):
                packet.duration = durations.pop(packet.pts)  # Or the last frame would be cut short.
                container.mux(packet)

        shown_s = []  # By the file's own clock, which --fps does not change.
        for frame in video.frames_of(info, first, last):
            pixels, number = frame.rgb((width, height)), frame.index - first
            picture = converter.reformat(
                av.VideoFrame.from_ndarray(paint(pixels.copy(), frame.index) if paint else pixels),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            picture.pts, picture.time_base = ticks[number], _TICK
            durations[picture.pts] = ticks[number + 1] - ticks[number]
            write(picture)
            shown_s.append(video.offset_s + frame.seconds)
            done(number)
        write(None)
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
