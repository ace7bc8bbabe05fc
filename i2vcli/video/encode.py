"""A stretch of a graph's video, as H.264 that browsers play."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from i2vcli.errors import I2VError
from i2vcli.files import replacing
from i2vcli.graph.boxes import Array
from i2vcli.graph.model import VideoInfo
from i2vcli.progress import progress
from i2vcli.video.decode import Video

MIN_SIDE, MAX_SIDE = 640, 1920  # Of the longer side: text must be legible, and encoding quick.
_TICK = Fraction(1, 90_000)


def encode_video(
    info: VideoInfo,
    frames: tuple[int, int],
    output: Path,
    paint: Callable[[Array, int], Array] | None = None,
) -> None:
    """Each frame lasts as long as the input shows it. `paint` gets its pixels and its number."""
    if not info.path:
        raise I2VError(f"{output}: the graph names no video to draw on. Give the video too.")
    video, times, (first, last) = Video(Path(info.path)), info.frame_times(), frames
    longer = max(video.size)
    zoom = min(max(longer, MIN_SIDE if paint else 0), MAX_SIDE) / longer
    width, height = (max(round(side * zoom / 2), 1) * 2 for side in video.size)
    ticks = np.round((times - times[first]) / float(_TICK)).astype(int).tolist()
    durations: dict[int | None, int] = {}
    with (
        replacing(output) as scratch,
        progress(output.name, last - first) as done,
        av.open(str(scratch), "w", "mp4") as container,
    ):
        rate = Fraction(info.fps).limit_denominator(1001) or 1
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "bf": "0", "g": "60"})
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        stream.time_base = stream.codec_context.time_base = _TICK

        def write(picture: av.VideoFrame | None) -> None:
            for packet in stream.encode(picture):
                packet.duration = durations.pop(packet.pts)  # Or the last frame would be cut short.
                container.mux(packet)

        for frame in video.frames_of(info, first, last):
            pixels = frame.rgb((width, height))
            pixels = paint(pixels.copy(), frame.index) if paint else pixels
            picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture.pts, picture.time_base = ticks[frame.index], _TICK
            durations[picture.pts] = ticks[frame.index + 1] - ticks[frame.index]
            write(picture)
            done(frame.index - first)
        write(None)
