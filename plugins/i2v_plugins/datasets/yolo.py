"""YOLO's text files: a row for each object, in fractions of the picture."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from i2vcli.backends import Optionless
from i2vcli.documents import key_name
from i2vcli.errors import I2VError
from i2vcli.files import files_in, first_file, read_lines, read_text
from i2vcli.graph.pictures import LabelledPicture, Split, Thing
from i2vcli.video.container import PICTURE_SUFFIXES

CLASS_LIST = "classes.txt"
MAX_OVERHANG = 2.0  # A box may stick out of the picture; larger numbers are pixels.


def _thing(row: str, labels: dict[int, str], where: str) -> Thing:
    try:
        # Where spaces or semicolons separate, a comma within a number is its decimal mark.
        cells = re.split(r"[\s;]+", row) if re.search(r"[\s;]", row) else row.split(",")
        number, *values = (float(cell.strip(",").replace(",", ".")) for cell in cells if cell)
    except ValueError:
        values = []
    if len(values) < 4 or not all(abs(value) <= MAX_OVERHANG for value in values) or number % 1:
        raise I2VError(
            f"{where}: not a YOLO row. Write the class number, then x, y, width and height "
            "as fractions of the picture."
        )
    label = labels.get(int(number), "")
    if len(values) >= 6 and len(values) % 2 == 0:  # A polygon.
        return label, (min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2]))
    x, y, width, height = values[:4]
    return label, (x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _picture(file: Path, labels: dict[int, str]) -> LabelledPicture:
    head, found, tail = file.with_suffix(".txt").as_posix().rpartition("/images/")
    places = (Path(head + "/labels/" * bool(found) + tail), file.with_suffix(".txt"))
    picture = LabelledPicture(file.name, folder=file.parent, fractions=True)
    # A picture without a file has no objects.
    spellings = (place.with_suffix(suffix) for place in places for suffix in (".txt", ".TXT"))
    if text_file := next(filter(Path.is_file, spellings), None):
        for number, row in enumerate(read_text(text_file).splitlines(), start=1):
            if row.strip() and not row.lstrip().startswith("#"):
                picture.objects.append(_thing(row.strip(), labels, f"{text_file}:{number}"))
    return picture


def _pictures(path: Path, root: str, listed: str) -> list[Path]:
    """`path` in the file is often another machine's, and Roboflow writes a stray `../`."""
    listed, folder = listed.replace("\\", "/"), path.parent.resolve()
    places = (folder / root / listed, folder / listed, folder / listed.removeprefix("../"))
    place = next((place for place in places if place.exists()), None)
    if place is None:
        raise I2VError(f'{path}: "{listed}" is not there. Give it as seen from this file.')
    if place.is_dir():
        return files_in(place, PICTURE_SUFFIXES, deep=True)
    return [place.parent / row for row in read_lines(place)]


class YoloReader(Optionless):
    """YOLO labels, with their data.yaml or a classes.txt."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, "data.yaml", "data.yml", "dataset.yaml", CLASS_LIST)

    def claims(self, data: Any, path: Path) -> bool:
        keys = set(map(key_name, data)) if isinstance(data, dict) else set()
        return path.name.lower() == CLASS_LIST or (
            "names" in keys and bool(keys & {"train", "val"})
        )

    def read(self, data: Any, path: Path, split: Split) -> Iterator[LabelledPicture]:
        if data is None:
            names = read_lines(path)
            files = files_in(path.parent.resolve(), PICTURE_SUFFIXES, deep=True)
        else:
            keys = {key_name(key): value for key, value in data.items()}
            names, listed = keys["names"], keys.get(split) or keys.get("train") or keys["val"]
            parts = listed if isinstance(listed, list) else [listed]
            files = [f for part in parts for f in _pictures(path, keys.get("path") or ".", part)]
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        labels = {int(number): name for number, name in numbered}
        return (_picture(file, labels) for file in files)
