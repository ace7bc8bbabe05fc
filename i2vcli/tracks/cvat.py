"""CVAT's own XML: shapes, and the tracks of "CVAT for video"."""

import re
from xml.etree.ElementTree import Element

import numpy as np

from i2vcli.boxes import hull, rotated
from i2vcli.graph.model import SceneGraph
from i2vcli.pictures import Box

DEFAULT_FPS = 30.0


def shape_box(shape: Element) -> Box | None:
    """The box round a shape. None for points, lines and tags, which enclose nothing."""

    def numbers(*keys: str) -> list[float]:
        return [float(shape.attrib[key]) for key in keys]

    degrees = float(shape.get("rotation", 0))
    if shape.tag == "box":
        return rotated(numbers("xtl", "ytl", "xbr", "ybr"), degrees)
    if shape.tag == "ellipse":
        x, y, across, down = numbers("cx", "cy", "rx", "ry")
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        across, down = np.hypot(across * cos, down * sin), np.hypot(across * sin, down * cos)
        return hull([x - across, y - down, x + across, y + down])
    if shape.tag == "mask":
        x, y, width, height = numbers("left", "top", "width", "height")
        return x, y, x + width, y + height
    if shape.tag == "polygon":
        return hull(list(map(float, re.split("[,;]", shape.attrib["points"]))))
    return None


def parse_tracks(root: Element) -> SceneGraph:
    """The file states the picture's size, but no frame rate."""
    rows = [
        (int(shape.attrib["frame"]), int(track.attrib["id"]), track.attrib["label"], box)
        for track in root.findall("track")
        for shape in track
        if shape.get("outside") != "1" and (box := shape_box(shape))
    ]
    if not rows:
        raise ValueError("it holds no tracks")
    width, height = (
        int(root.findtext(f".//original_size/{key}", "")) for key in ("width", "height")
    )
    graph = SceneGraph.from_boxes(rows, width, height, DEFAULT_FPS)
    graph.video.assumed = ["fps"]
    return graph
