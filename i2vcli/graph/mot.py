"""MOTChallenge text files: `frame,id,left,top,width,height,flag,class,...`, counted from 1."""

import configparser
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from i2vcli.errors import I2VError, first_line
from i2vcli.files import first_file, read_lines, read_text
from i2vcli.graph.boxes import Array
from i2vcli.graph.model import MAX_FRAMES, MAX_SIDE, SceneGraph, Track, VideoInfo
from i2vcli.names import canonical

DEFAULT_FPS = 30.0
MAX_BOXES = 50_000_000  # Hidden frames within a track count too, as they take memory.
_COLUMNS = "frame,id,left,top,width,height"
_MOT16_LABELS = (
    "pedestrian,person on vehicle,car,bicycle,motorbike,non motorized vehicle,static person,"
    "distractor,occluder,occluder on ground,occluder full,reflection,crowd"
)


@dataclass
class MotRows:
    frames: Array  # From 0.
    ids: Array
    boxes: Array
    flags: Array  # 0 marks a true box to ignore; trackers write a confidence here.
    labels: Array
    visible: Array  # The share of the object that is in sight, or -1 if that is not known.

    def __getitem__(self, chosen: Array) -> "MotRows":
        return MotRows(*(column[chosen] for column in vars(self).values()))


def _cells(line: str) -> list[str]:
    if ";" in line or "\t" in line:  # Where commas do not separate, they are decimal marks.
        cells = re.split(r"[;\t]", line.replace(",", "."))
    else:
        cells = line.split("," if "," in line else None)
    cells = [cell.strip(" \"'\xa0") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _table(path: Path) -> Array:
    """The first nine columns, with -1 for those that are left out."""
    rows: list[list[float]] = []
    seen: dict[tuple[float, float], int] = {}
    titles = 0
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if not (cells := _cells(line)) or cells[0].startswith("#"):
            continue
        if not rows and titles < 5 and not (cells[1:] and re.match(r"[-+.\d]+$", cells[0])):
            titles += 1
            continue
        try:
            row = [float(cell) for cell in cells[:6]] + [float(c or -1) for c in cells[6:9]]
        except ValueError:
            row = []
        if fault := _fault(row):
            raise I2VError(f"{path}:{number}: {fault}. A MOT row starts {_COLUMNS}.")
        if (first := seen.setdefault((row[0], row[1]), number)) != number:
            raise I2VError(
                f"{path}:{number}: id {row[1]:g} is already in this frame, on line {first}. "
                "Give tracks, with one id for each object."
            )
        rows.append(row + [-1] * (9 - len(row)))
    if titles and not rows:
        raise I2VError(f"{path}: holds no MOT rows. A row starts {_COLUMNS}.")
    return np.array(rows).reshape(-1, 9)


def _fault(row: list[float]) -> str | None:
    if len(row) < 6 or not all(abs(value) < 1e9 for value in row):
        return "expected six numbers or more"
    if not 1 <= row[0] <= MAX_FRAMES or row[0] % 1 or row[1] % 1:
        return f"frame and id are whole numbers, and frames count from 1 to {MAX_FRAMES:,}"
    return "width and height cannot be negative" if min(row[4:6]) < 0 else None


def _sidecar(path: Path, name: str) -> Path | None:
    """Beside the file, or one folder up, as in SEQUENCE/gt/gt.txt."""
    folders = [path.parent] + [path.absolute().parent.parent] * (
        path.absolute().parent.name == "gt"
    )
    return next(filter(None, (first_file(folder, name) for folder in folders)), None)


def read_mot_rows(path: Path) -> MotRows:
    table = _table(path)
    classes = table[:, 7]
    labels = np.full(len(table), "person", dtype=object)
    visible = np.full(len(table), -1.0)
    if ((classes >= 1) & (classes % 1 == 0)).all():  # MOT15 has world coordinates or -1 here.
        visible = table[:, 8]
        listed = _sidecar(path, "labels.txt")
        names = read_lines(listed) if listed else _MOT16_LABELS.split(",")
        for number in np.unique(classes).astype(int):
            known = number <= len(names)
            labels[classes == number] = canonical(names[number - 1]) if known else f"class {number}"
    corner = table[:, 2:4] - 1
    boxes = np.hstack([corner, corner + table[:, 4:6]]).round(3)
    frames, ids = table[:, :2].astype(int).T
    return MotRows(frames - 1, ids, boxes, table[:, 6], labels, visible)


def _stated(info: Path) -> dict[str, Any]:
    """The keys of a seqinfo.ini, whatever its section is called."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=(";", "#"))
    parser.read_file(read_lines(info))
    pairs = (pair for section in parser.values() for pair in section.items())
    if not (values := {key: value.strip("\"'") for key, value in pairs}):
        raise ValueError("it states nothing")
    return values


def read_mot(path: Path) -> SceneGraph:
    """Size and rate come from seqinfo.ini; without it, from the boxes and DEFAULT_FPS."""
    rows = read_mot_rows(path)
    kept = np.flatnonzero(rows.flags != 0)
    kept = kept[np.argsort(rows.ids[kept], kind="stable")]
    groups = np.split(kept, np.flatnonzero(np.diff(rows.ids[kept])) + 1) if len(kept) else []
    if sum(np.ptp(rows.frames[own]) for own in groups) > MAX_BOXES:
        raise I2VError(f"{path}: its tracks span over {MAX_BOXES:,} frames in all. Split it.")
    tracks = [
        Track.from_sightings(
            rows.frames[own], rows.boxes[own], id=rows.ids[own[0]], label=rows.labels[own[0]]
        )
        for own in groups
    ]
    frames = int(rows.frames.max(initial=-1)) + 1
    width, height = np.ceil(rows.boxes[:, 2:].max(axis=0, initial=1)).clip(max=MAX_SIDE)
    info = _sidecar(path, "seqinfo.ini")
    try:
        values = _stated(info) if info else {}
        frames = max(frames, int(values.get("seqlength", 0)))
        video = VideoInfo(
            width=values.get("imwidth", width),
            height=values.get("imheight", height),
            fps=values.get("framerate", DEFAULT_FPS),
            frames=frames,
            analysed=(0, frames),
        )
    except (configparser.Error, ValueError) as error:
        raise I2VError(f"{info}: not a MOT seqinfo file: {first_line(error)}.") from error
    return SceneGraph(video=video, objects=tracks)


def rows_of(tracks: list[Track]) -> MotRows:
    frames = [np.flatnonzero(track.visible) + track.frames[0] for track in tracks]
    counts = [len(own) for own in frames]
    return MotRows(
        np.concatenate([np.zeros(0, int), *frames]),
        np.repeat([track.id for track in tracks], counts),
        np.concatenate([np.zeros((0, 4)), *(track.boxes[track.visible] for track in tracks)]),
        np.ones(sum(counts)),
        np.repeat(np.array([track.label for track in tracks], dtype=object), counts),
        np.full(sum(counts), -1.0),
    )
