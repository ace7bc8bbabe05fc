"""The text of a MOT file as a table, whichever program or person saved it."""

import csv
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import I2VError
from i2vcli.files import read_text
from i2vcli.graph.model import MAX_FRAMES

log = logging.getLogger("i2v")
USAGE = "A MOT row starts frame,id,left,top,width,height"
MAX_TITLE_LINES = 5
_USUAL_ORDER = ("frame", "id", "left", "top", "width", "height", "flag", "class", "visibility")
# What headers call each column, without spaces and signs. An earlier spelling wins over a later.
_SPELLINGS = {
    "frame": "frame frameid frameno framenum framenumber frameindex frameidx fr",
    "id": "trackid trackerid track objectid objid targetid personid tid identity id",
    "left": "left bbleft bboxleft x1 xmin minx xtl bboxx x",
    "top": "top bbtop bboxtop y1 ymin miny ytl bboxy y",
    "right": "right x2 xmax maxx xbr",
    "bottom": "bottom y2 ymax maxy ybr",
    "middle x": "cx xc xcenter xcentre centerx centrex",
    "middle y": "cy yc ycenter ycentre centery centrey",
    "width": "bbwidth bboxwidth bboxw width w",
    "height": "bbheight bboxheight bboxh height h",
    "flag": "conf confidence score flag notignored consider",
    "class": "label classname name category class classid cls categoryid",
    "visibility": "visibility vis visible visibilityratio",
}
_BOX_FORMS = (
    ("left", "top", "right", "bottom"),
    ("middle x", "middle y", "width", "height"),
    ("left", "top", "width", "height"),
)


@dataclass
class MotTable:
    """Columns that the file lacks hold -1."""

    frames: Array  # From 1.
    ids: Array
    boxes: Array  # (N, 4) corners, in pixels from 1.
    flags: Array
    classes: Array
    visibility: Array
    names: list[str]  # Each row's class where it is a word, and otherwise "".


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each line that is not empty, with its number."""
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        # Five of them divide a row. Fewer are in a label, or are decimal marks.
        marks = [mark for mark in ";\t," if line.count(mark) >= 5] or [
            m for m in ";\t," if m in line
        ]
        separator = marks[0] if marks else None
        cells = line.split(separator)
        if separator and '"' in line:
            cells = next(csv.reader([line], delimiter=separator))
        cells = [cell.strip(" \"'\xa0") for cell in cells]
        if any(cells):
            yield number, cells


def _number(cell: str) -> float | None:
    try:  # Where a comma has not divided the cells, it is a decimal mark.
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _header_columns(cells: list[str], where: str) -> dict[str, int] | None:
    """The place of each column that a header names. None for any other line of text."""
    words = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in cells]
    columns = {
        column: words.index(found)
        for column, spellings in _SPELLINGS.items()
        if (found := next((word for word in spellings.split() if word in words), None))
    }
    if len(columns) < 3:
        return None
    form = next((form for form in _BOX_FORMS if set(form) <= columns.keys()), _BOX_FORMS[-1])
    for missing in (column for column in ("frame", "id", *form) if column not in columns):
        raise I2VError(f'{where}: the header names no "{missing}" column. {USAGE}.')
    wanted = ("frame", "id", *form, "flag", "class", "visibility")
    return {column: columns.get(column, len(cells) + 99) for column in wanted}


def _is_text(cells: list[str]) -> bool:
    return sum(_number(cell) is not None for cell in cells) < 3


def read_mot_table(path: Path) -> MotTable:
    header, unknown_header, titles = None, None, 0
    columns = {name: place for place, name in enumerate(_USUAL_ORDER)}
    rows, names, lines = list[list[float | None]](), list[str](), list[int]()
    for number, cells in _lines(path):
        if not rows and _is_text(cells) and titles < MAX_TITLE_LINES:
            titles += not cells[0].startswith("#")
            if named := _header_columns(cells, f"{path}:{number}"):
                header, columns = cells, named
            elif len(cells) >= 6 and all(cells[:6]) and not cells[0].startswith("#"):
                unknown_header = number
        elif not cells[0].startswith("#") and cells != header:
            own = [cells[place] if place < len(cells) else "" for place in columns.values()]
            rows.append([_number(cell) for cell in own[:6]] + [_number(c or "-1") for c in own[6:]])
            names.append(own[7] if rows[-1][7] is None else "")
            lines.append(number)
    if titles and not rows:
        raise I2VError(f"{path}: holds no MOT rows. {USAGE}.")
    if unknown_header and not header:
        log.warning(f"{path}:{unknown_header}: if this is a header, it is not understood. {USAGE}.")
    values = np.array(rows, float).reshape(-1, 9)
    values[:, 7] = np.nan_to_num(values[:, 7], nan=-1)
    if header and values[:, 0].min(initial=1) == 0:
        log.info(f"{path}: has a frame 0, so its frames are taken to count from 0.")
        values[:, 0] += 1
    corner, extent = values[:, 2:4], values[:, 4:6]
    corner = corner - extent / 2 if "middle x" in columns else corner
    boxes = np.hstack([corner, extent if "right" in columns else corner + extent])
    _check(path, values, boxes, lines)
    frames, ids = values[:, :2].astype(int).T
    flags, classes, visibility = values[:, 6:].T
    return MotTable(frames, ids, boxes, flags, classes, visibility, names)


def _check(path: Path, values: Array, boxes: Array, lines: list[int]) -> None:
    frames, ids = values[:, :2].T
    faults = {
        "expected six numbers or more": ~(np.abs(values) < 1e9).all(axis=1),
        f"frame and id are whole numbers, and frames count from 1 to {MAX_FRAMES:,}": (
            (frames < 1) | (frames > MAX_FRAMES) | (frames % 1 > 0) | (ids % 1 > 0)
        ),
        "width and height cannot be negative": (boxes[:, 2:] < boxes[:, :2]).any(axis=1),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise I2VError(f"{path}:{lines[rows.argmax()]}: {fault}. {USAGE}.")
    if len(boxes) and np.abs(boxes).max() <= 2 and (boxes % 1).any():
        raise I2VError(f"{path}: its boxes are fractions of the picture. Give them in pixels.")
    order = np.lexsort((ids, frames))
    twice = (np.diff(values[order, :2], axis=0) == 0).all(axis=1) & (ids[order[1:]] >= 0)
    if twice.any():
        first, second = order[twice.argmax() :][:2]
        raise I2VError(
            f"{path}:{lines[second]}: id {ids[second]:g} is already in this frame, on line "
            f"{lines[first]}. Give tracks, with one id for each object."
        )
