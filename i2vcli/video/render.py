"""A copy of the video with the graph drawn on it."""

import colorsys
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from i2vcli.boxes import Array, centres
from i2vcli.graph.model import MAX_SIDE, SceneGraph
from i2vcli.video.encode import encode_video

MAX_CAPTIONS = 8
ZONE_COLOUR = (255, 255, 255)
Colour = tuple[int, ...]


def colour_of(number: int) -> Colour:
    hue = number * 0.618 % 1  # The golden ratio keeps neighbouring ids far apart in hue.
    return tuple(round(255 * channel) for channel in colorsys.hsv_to_rgb(hue, 0.7, 1.0))


class Painter:
    def __init__(self, graph: SceneGraph) -> None:
        self.graph, self.tracks = graph, graph.tracks_by_id()
        self.object_spans = np.array([track.frames for track in graph.objects]).reshape(-1, 2)
        self.relations = sorted(graph.relations, key=lambda relation: -relation.score)
        self.relation_spans = np.array([r.frames for r in self.relations]).reshape(-1, 2)

    def paint(self, pixels: Array, frame: int) -> Array:
        zoom = max(pixels.shape) / 1000
        scale = np.tile(
            np.divide(pixels.shape[1::-1], (self.graph.video.width, self.graph.video.height)), 2
        )
        draw_zones(pixels, self.graph.zones)
        boxes = {}
        for index in _current(self.object_spans, frame):
            track = self.graph.objects[index]
            if not np.isnan(box := track.boxes[frame - track.frames[0]]).any():
                boxes[track.id] = box = (box * scale).clip(-MAX_SIDE, MAX_SIDE).astype(int)
                draw_box(pixels, box, f"{track.label} {track.id}", track.id)
        for line, index in enumerate(_current(self.relation_spans, frame)[:MAX_CAPTIONS]):
            relation = self.relations[index]
            colour = colour_of(relation.subject)
            if relation.subject in boxes and relation.object in boxes:
                ends = centres(np.array([boxes[relation.subject], boxes[relation.object]]))
                cv2.arrowedLine(pixels, *ends.astype(int), colour, 2, cv2.LINE_AA)
            caption = " ".join(relation.words(self.tracks)).strip()
            draw_tag(pixels, caption, 0, round((line + 1) * 28 * zoom), colour, zoom * 1.3)
        return pixels


def _current(spans: Array, frame: int) -> Array:
    return np.flatnonzero((spans[:, 0] <= frame) & (frame < spans[:, 1]))


def draw_zones(pixels: Array, zones: Mapping[str, Sequence[tuple[float, float]]]) -> Array:
    zoom = max(pixels.shape) / 1000
    for name, corners in zones.items():
        points = (np.array(corners) * pixels.shape[1::-1]).round().astype(np.int32)
        cv2.polylines(pixels, [points], True, ZONE_COLOUR, max(round(2 * zoom), 1), cv2.LINE_AA)
        draw_tag(pixels, name, points[0, 0], points[0, 1], ZONE_COLOUR, zoom)
    return pixels


def draw_box(pixels: Array, box: Array, text: str, number: int) -> None:
    """`number` picks the colour."""
    zoom, corners = max(pixels.shape) / 1000, box.astype(int)
    cv2.rectangle(pixels, corners[:2], corners[2:], colour_of(number), max(round(2 * zoom), 1))
    draw_tag(pixels, text, corners[0], corners[1], colour_of(number), zoom)


def draw_tag(pixels: Array, text: str, x: int, y: int, colour: Colour, zoom: float) -> None:
    style = (cv2.FONT_HERSHEY_SIMPLEX, 0.5 * zoom)
    (width, height), descent = cv2.getTextSize(text, *style, 1)
    x, y = max(min(int(x), pixels.shape[1] - width - 4), 0), max(int(y), height + descent + 2)
    cv2.rectangle(pixels, (x, y - height - descent - 2), (x + width + 4, y), colour, cv2.FILLED)
    cv2.putText(pixels, text, (x + 2, y - descent), *style, (0, 0, 0), 1, cv2.LINE_AA)


def render_graph(graph: SceneGraph, output: Path, *, sound: bool = False) -> None:
    encode_video(graph.video, graph.video.analysed, output, Painter(graph).paint, sound=sound)
