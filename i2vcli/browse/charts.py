"""Pictures of counts: bars over time, and where feet have been."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from i2vcli.boxes import Array, centres
from i2vcli.browse.count import Count, with_zones
from i2vcli.browse.recordings import recordings
from i2vcli.errors import UsageError
from i2vcli.facts.visits import is_counted
from i2vcli.video.frame import size_with_area
from i2vcli.video.provenance import frame_reader
from i2vcli.video.render import colour_of, draw_zones

WIDTH, PANEL, MARGIN, MOST_PANELS, TICKS = 1000, 170, 50, 12, 8
INK, PAPER = (40, 40, 40), 255
HEAT_SIDE, HEAT_REACH = 900, 8  # In pixels.


def picture_bytes(pixels: Array, file: Path) -> bytes:
    return cv2.imencode(file.suffix, pixels[..., ::-1])[1].tobytes()


def check_suffix(file: Path) -> None:
    if file.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise UsageError(f"{file}: pictures are written as .png or .jpg. Change the name.")


def _write(pixels: Array, text: str, x: float, y: float, colour: Sequence[int] = INK) -> int:
    """Returns where the text ends."""
    style = (cv2.FONT_HERSHEY_SIMPLEX, 0.45)
    cv2.putText(pixels, text, (int(x), int(y)), *style, colour, 1, cv2.LINE_AA)
    return int(x) + cv2.getTextSize(text, *style, 1)[0][0]


def _panel(title: str, counts: Sequence[Count]) -> Array:
    """Entries into a zone, or the crossings of a line each way."""
    pixels = np.full((PANEL, WIDTH, 3), PAPER, np.uint8)
    series = {"entries": [row.entries for row in counts]}
    ways = sorted({way for row in counts for way in row.crossings})
    if ways and not any(series["entries"]):
        series = {way: [row.crossings.get(way, 0) for row in counts] for way in ways}
    most, floor = max(1, *map(max, series.values())), PANEL - 24
    slot, x = (WIDTH - 2 * MARGIN) / len(counts), _write(pixels, title, MARGIN, 18)
    for number, (name, values) in enumerate(series.items()):
        colour = [channel * 3 // 4 for channel in colour_of(number + 1)]
        x = _write(pixels, name, x + 20, 18, colour)
        for index, value in enumerate(values):
            left = MARGIN + slot * (index + 0.1 + 0.8 * number / len(series))
            corner = (
                int(left + 0.8 * slot / len(series)),
                int(floor - (floor - 32) * value / most),
            )
            cv2.rectangle(pixels, (int(left), floor), corner, colour, cv2.FILLED)
    cv2.line(pixels, (MARGIN, floor), (WIDTH - MARGIN, floor), INK)
    _write(pixels, str(most), 12, 37)
    _write(pixels, "0", 12, floor + 4)
    for index in range(0, len(counts), -(-len(counts) // TICKS)):
        row = counts[index]
        _write(
            pixels,
            row.time[11:19] if row.time else f"{row.start:g} s",
            MARGIN + slot * index,
            PANEL - 7,
        )
    return pixels


def chart(counts: Iterable[Count]) -> Array:
    """A panel for each video, zone and label. The busiest are kept."""
    groups = defaultdict(list)
    for row in counts:
        groups[f"{row.video}: {row.zone}, {row.label}"].append(row)
    busiest = sorted(
        groups, key=lambda key: -sum(r.entries + sum(r.crossings.values()) for r in groups[key])
    )
    panels = [_panel(title, groups[title]) for title in sorted(busiest[:MOST_PANELS])]
    return np.vstack(panels or [np.full((PANEL, WIDTH, 3), PAPER, np.uint8)])


def heat_map(graphs: Iterable[str | Path], rules: Sequence[str | Path] = ()) -> Array:
    """How long feet stood at each place, over the first picture of the first video."""
    pixels = heat = None
    for recording in recordings(graphs):
        graph = with_zones(recording, rules)
        video = graph.video
        if pixels is None or heat is None:
            size, read = size_with_area((video.width, video.height), HEAT_SIDE), frame_reader(video)
            blank = np.full((*size[::-1], 3), INK, np.uint8)
            pixels = next(read([video.analysed[0]])).rgb(size) if read else blank
            heat = np.zeros(size[::-1])
        for track in (one for one in graph.objects if is_counted(one.label, one.kind)):
            boxes, last = track.boxes[track.visible], np.array(size) - 1
            feet = np.c_[centres(boxes)[:, 0] / video.width, boxes[:, 3] / video.height]
            x, y = (feet.clip(0, 1) * last).astype(int).T
            np.add.at(heat, (y, x), 1 / video.fps)
    assert pixels is not None and heat is not None
    # The root keeps a path visible beside the place where someone stood for long.
    level = np.sqrt((heat := cv2.GaussianBlur(heat, (0, 0), HEAT_REACH)) / max(heat.max(), 1e-9))
    colours = cv2.applyColorMap((255 * level).astype(np.uint8), cv2.COLORMAP_TURBO)[..., ::-1]
    cover = (3 * level).clip(max=0.75)[..., None]
    return draw_zones((pixels * (1 - cover) + colours * cover).astype(np.uint8), graph.zones)
