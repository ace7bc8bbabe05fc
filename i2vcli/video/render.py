"""A copy of the video with the graph drawn on it, as H.264 that browsers play."""

import colorsys
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from i2vcli.errors import I2VError
from i2vcli.files import replacing
from i2vcli.graph.boxes import Array, centres
from i2vcli.graph.model import SceneGraph
from i2vcli.progress import progress
from i2vcli.video.decode import Video

MAX_CAPTIONS = 8
MIN_SIDE, MAX_SIDE = 640, 1920  # Of the longer side: text must be legible, and encoding quick.
_TICK = Fraction(1, 90_000)
Colour = tuple[int, ...]


def _colour(number: int) -> Colour:
    hue = number * 0.618 % 1  # The golden ratio keeps neighbouring ids far apart in hue.
    return tuple(round(255 * channel) for channel in colorsys.hsv_to_rgb(hue, 0.7, 1.0))


class Painter:
    def __init__(self, graph: SceneGraph, scale: Array) -> None:
        self.graph, self.scale, self.tracks = graph, scale, graph.tracks_by_id()
        self.object_spans = np.array([track.frames for track in graph.objects]).reshape(-1, 2)
        self.relations = sorted(graph.relations, key=lambda relation: -relation.score)
        self.relation_spans = np.array([r.frames for r in self.relations]).reshape(-1, 2)

    def paint(self, pixels: Array, frame: int) -> Array:
        zoom = max(pixels.shape) / 1000
        boxes = {}
        for index in _current(self.object_spans, frame):
            track = self.graph.objects[index]
            if not np.isnan(box := track.boxes[frame - track.frames[0]]).any():
                boxes[track.id] = box = (box * self.scale).astype(int)
                cv2.rectangle(pixels, box[:2], box[2:], _colour(track.id), max(round(2 * zoom), 1))
                _tag(pixels, f"{track.label} {track.id}", box[0], box[1], _colour(track.id), zoom)
        for line, index in enumerate(_current(self.relation_spans, frame)[:MAX_CAPTIONS]):
            relation = self.relations[index]
            colour = _colour(relation.subject)
            if relation.subject in boxes and relation.object in boxes:
                ends = centres(np.array([boxes[relation.subject], boxes[relation.object]]))
                cv2.arrowedLine(pixels, *ends.astype(int), colour, 2, cv2.LINE_AA)
            caption = " ".join(relation.words(self.tracks)).strip()
            _tag(pixels, caption, 0, round((line + 1) * 28 * zoom), colour, zoom * 1.3)
        return pixels


def _current(spans: Array, frame: int) -> Array:
    return np.flatnonzero((spans[:, 0] <= frame) & (frame < spans[:, 1]))


def _tag(pixels: Array, text: str, x: int, y: int, colour: Colour, zoom: float) -> None:
    style = (cv2.FONT_HERSHEY_SIMPLEX, 0.5 * zoom)
    (width, height), descent = cv2.getTextSize(text, *style, 1)
    x, y = max(min(int(x), pixels.shape[1] - width - 4), 0), max(int(y), height + descent + 2)
    cv2.rectangle(pixels, (x, y - height - descent - 2), (x + width + 4, y), colour, cv2.FILLED)
    cv2.putText(pixels, text, (x + 2, y - descent), *style, (0, 0, 0), 1, cv2.LINE_AA)


def render_graph(graph: SceneGraph, output: Path) -> None:
    """Draws the analysed frames, each for as long as the input shows it."""
    info = graph.video
    if not info.path:
        raise I2VError(f"{output}: the graph names no video to draw on. Give the video too.")
    video, times = Video(Path(info.path)), info.frame_times()
    first, last = info.analysed
    longer = max(video.size)
    zoom = min(max(longer, MIN_SIDE), MAX_SIDE) / longer
    width, height = (max(round(side * zoom / 2), 1) * 2 for side in video.size)
    painter = Painter(graph, np.array([width / info.width, height / info.height] * 2))
    ticks = np.round((times - times[first]) / float(_TICK)).astype(int).tolist()
    durations: dict[int | None, int] = {}
    with (
        replacing(output) as scratch,
        progress(output.name, last - first) as done,
        scratch.open("wb") as file,
        av.open(file, "w", "mp4") as container,
    ):
        rate = Fraction(info.fps).limit_denominator(1001) or 1
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "bf": "0"})
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        stream.time_base = stream.codec_context.time_base = _TICK

        def write(picture: av.VideoFrame | None) -> None:
            for packet in stream.encode(picture):
                packet.duration = durations.pop(packet.pts)  # Or the last frame would be cut short.
                container.mux(packet)

        for frame in video.frames_of(info, first, last):
            pixels = painter.paint(frame.rgb((width, height)).copy(), frame.index)
            picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture.pts, picture.time_base = ticks[frame.index], _TICK
            durations[picture.pts] = ticks[frame.index + 1] - ticks[frame.index]
            write(picture)
            done(frame.index - first)
        write(None)
