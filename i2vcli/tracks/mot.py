"""MOTChallenge text files: `frame,id,left,top,width,height,flag,class,...`, counted from 1."""

import configparser
import logging
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import I2VError, first_line
from i2vcli.files import first_file, read_lines
from i2vcli.graph.model import MAX_SIDE, SCENE, SceneGraph, Track, VideoInfo, check_spans
from i2vcli.names import canonical
from i2vcli.tracks.mot_table import USAGE, MotTable, read_mot_table
from i2vcli.validation import Parsed
from i2vcli.vocabulary import default_labels

log = logging.getLogger("i2v")
DEFAULT_FPS = 30.0
_MOT16_LABELS = (
    "pedestrian,person on vehicle,car,bicycle,motorbike,non motorized vehicle,static person,"
    "distractor,occluder,occluder on ground,occluder full,reflection,crowd"
)
_STATED_BY = {"fps": {"framerate"}, "size": {"imwidth", "imheight"}}


@dataclass
class MotRows:
    frames: Array  # From 0.
    ids: Array
    boxes: Array
    flags: Array  # 0 marks a true box to ignore; trackers write a confidence here.
    labels: Array
    visible: Array  # The share of the object that is in sight, or -1 if that is not known.

    def __getitem__(self, chosen: Array) -> MotRows:
        return MotRows(*(column[chosen] for column in vars(self).values()))


def _sidecar(path: Path, name: str) -> Path | None:
    """Beside the file, or one folder up, as in SEQUENCE/gt/gt.txt."""
    own = path.absolute().parent
    folders = [path.parent, own.parent] if own.name == "gt" else [path.parent]
    return next(filter(None, (first_file(folder, name) for folder in folders)), None)


def _class_names(path: Path, table: MotTable, numbers: Array) -> dict[int, str]:
    """What each class number means. Ground truth and trackers count them differently."""
    if listed := _sidecar(path, "labels.txt"):
        return dict(enumerate(read_lines(listed), start=int(numbers[0] > 0)))
    is_truth = np.isin(table.flags, (0, 1)).all() and (table.visibility >= 0).all()
    if is_truth and numbers[0] > 0:
        names = dict(enumerate(_MOT16_LABELS.split(","), start=1))
        source, level = "MOT16's", logging.INFO
    elif len(numbers) == 1 and numbers[0] <= 1:  # The first class, from wherever they count.
        names, source, level = {int(numbers[0]): "person"}, "a tracker's first", logging.INFO
    else:
        names, source, level = dict(enumerate(default_labels())), "COCO's", logging.WARNING
    taken = ", ".join(f"{n} is {names.get(n, 'unknown')}" for n in numbers[:6].tolist())
    advice = "To name them, put a labels.txt beside it."
    log.log(level, f"{path}: class numbers are taken as {source}: {taken}. {advice}")
    return names


def read_mot_rows(path: Path) -> MotRows:
    table = read_mot_table(path)
    labels = np.array([canonical(name) or "person" for name in table.names], dtype=object)
    classes, flags = table.classes, table.flags
    # MOT15 has world coordinates in the place of class and visibility.
    has_classes = ((classes >= -1) & (classes % 1 == 0)).all() and (table.visibility <= 1).all()
    numbers = np.unique(classes[classes >= 0]).astype(int) if has_classes else np.zeros(0, int)
    names = _class_names(path, table, numbers) if len(numbers) else {}
    for number in numbers.tolist():
        labels[classes == number] = canonical(names.get(number, f"class {number}"))
    # A 0 means "ignore" only among 1s. Elsewhere it is a confidence, perhaps rounded down.
    if not (np.isin(flags, (0, 1)).all() and flags.any()):
        flags = np.where(flags == 0, -1, flags)
    visible = table.visibility if len(numbers) or any(table.names) else np.full(len(labels), -1.0)
    rows = MotRows(table.frames - 1, table.ids, (table.boxes - 1).round(3), flags, labels, visible)
    if untracked := np.count_nonzero(table.ids < 0):
        log.warning(f"{path}: left out {untracked:,} rows with id -1, which belong to no track.")
    return rows[table.ids >= 0]


def _stated(info: Path) -> dict[str, Parsed]:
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
    if ignored := len(rows.flags) - len(kept):
        log.info(f"{path}: left out {ignored:,} rows that the flag 0 marks to be ignored.")
    kept = kept[np.argsort(rows.ids[kept], kind="stable")]
    groups = np.split(kept, np.flatnonzero(np.diff(rows.ids[kept])) + 1) if len(kept) else []
    try:
        check_spans(rows.frames[own] for own in groups)
    except ValueError as error:
        raise I2VError(f"{path}: {error}. {USAGE}.") from error
    tracks = [
        Track.from_frames(
            rows.frames[own], rows.boxes[own], id=rows.ids[own[0]], label=mode(rows.labels[own])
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
            assumed=[name for name, keys in _STATED_BY.items() if not keys <= values.keys()],
        )
    except (configparser.Error, ValueError) as error:
        raise I2VError(f"{info}: not a MOT seqinfo file: {first_line(error)}.") from error
    return SceneGraph(video=video, objects=tracks)


def rows_of(tracks: list[Track]) -> MotRows:
    tracks = [track for track in tracks if track.label != SCENE]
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
