"""YOLO's text files: a row for each object, in fractions of the picture."""

import re
from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import (
    PICTURE_SUFFIXES,
    Box,
    Dataset,
    I2VError,
    LabelledPicture,
    Parsed,
    Split,
    Thing,
    files_in,
    first_file,
    hull,
    key_name,
    read_lines,
    read_text,
)

CLASS_LISTS = ("classes.txt", "obj.names")
DARKNET_INDEX = "obj.data"
MAX_OVERHANG = 2.0  # A box may stick out of the picture; larger numbers are pixels.


def _box(values: list[float], has_keypoints: bool) -> Box | None:
    """From a box with what may follow it, or from a polygon with perhaps a score and an id."""
    extra = len(values) - 4
    is_pose = has_keypoints or any(_are_keypoints(values[4 : len(values) - n]) for n in range(3))
    # Six numbers are a triangle, unless the last is whole, as a track's id is.
    is_box = extra < 2 or (extra == 2 and values[5] >= 1 and not values[5] % 1)
    if is_pose or is_box:
        x, y, width, height = values = values[:4]
        box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
    else:
        has_id = len(values) % 2 == 0 and values[-1] > 1 and not values[-1] % 1
        box = hull(values := values[: len(values) // 2 * 2 - 2 * has_id])
    return box if all(abs(value) <= MAX_OVERHANG for value in values) else None


def _are_keypoints(numbers: list[float]) -> bool:
    """Whether every third number is a flag for how visible a point is."""
    flags = set(numbers[2::3])
    return len(numbers) % 3 == 0 and flags <= {0, 1, 2} and (2 in flags or len(numbers) >= 15)


def _thing(row: str, labels: dict[int, str], has_keypoints: bool, where: str) -> Thing:
    try:
        # Where spaces or semicolons separate, a comma within a number is its decimal mark.
        cells = re.split(r"[\s;]+", row) if re.search(r"[\s;]", row) else row.split(",")
        number, *values = (float(cell.strip(",").replace(",", ".")) for cell in cells if cell)
    except ValueError:
        values = []
    if len(values) < 4 or number % 1 or not (box := _box(values, has_keypoints)):
        raise I2VError(
            f"{where}: not a YOLO row. Write the class number, then x, y, width and height "
            "as fractions of the picture."
        )
    return labels.get(int(number), ""), box


def _picture(file: Path, labels: dict[int, str], has_keypoints: bool) -> LabelledPicture:
    head, found, tail = file.with_suffix(".txt").as_posix().rpartition("/images/")
    places = (Path(f"{head}/labels/{tail}" if found else tail), file.with_suffix(".txt"))
    picture = LabelledPicture(file.name, folder=file.parent, fractions=True)
    # A picture without a file has no objects.
    spellings = (place.with_suffix(suffix) for place in places for suffix in (".txt", ".TXT"))
    if text_file := next(filter(Path.is_file, spellings), None):
        for number, row in enumerate(read_text(text_file).splitlines(), start=1):
            if row.strip() and not row.lstrip().startswith("#"):
                where = f"{text_file}:{number}"
                picture.objects.append(_thing(row.strip(), labels, has_keypoints, where))
    return picture


def _located(listed: str, *folders: Path) -> Path | None:
    """Paths are often another machine's. CVAT starts each with `data/`, and Roboflow with `../`."""
    parts = Path(listed.replace("\\", "/")).parts
    places = (folder.joinpath(*parts[n:]) for n in range(len(parts) or 1) for folder in folders)
    return next(filter(Path.exists, places), None)


def _pictures(path: Path, root: str, listed: str) -> list[Path]:
    folder = path.parent.resolve()
    if (place := _located(listed, folder / root, folder)) is None:
        raise I2VError(f'{path}: "{listed}" is not there. Give it as seen from this file.')
    if place.is_dir():
        return files_in(place, PICTURE_SUFFIXES, deep=True)
    return [_listed_picture(row, place.parent) for row in read_lines(place)]


def _listed_picture(row: str, folder: Path) -> Path:
    """Where it is, or else where it would be: an export may hold the labels alone."""
    return _located(row, folder) or folder / row.replace("\\", "/").removeprefix("data/")


class YoloReader(Dataset):
    """YOLO labels, with their data.yaml, classes.txt or Darknet's obj.data."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        names = ("data.yaml", "data.yml", "dataset.yaml", DARKNET_INDEX, *CLASS_LISTS)
        return first_file(folder, *names, "labels/classes.txt")

    def claims(self, data: object, path: Path) -> bool:
        keys = set(map(key_name, data)) if isinstance(data, dict) else set()
        return path.name.lower() in (DARKNET_INDEX, *CLASS_LISTS) or (
            "names" in keys and bool(keys & {"train", "val"})
        )

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        if path.name.lower() == DARKNET_INDEX:
            pairs = (line.partition("=") for line in read_lines(path))
            data = {key.strip().replace("valid", "val"): value.strip() for key, _, value in pairs}
            data["names"] = read_lines(_located(data["names"], path.parent) or path.parent)
        keys = {key_name(key): value for key, value in (data or {}).items()}
        if data is None:
            names, folder = read_lines(path), path.parent.resolve()
            folder = folder.parent if folder.name == "labels" else folder  # Where labelImg puts it.
            files = files_in(folder, PICTURE_SUFFIXES, deep=True)
        else:
            names, listed = keys["names"], keys.get(split) or keys.get("train") or keys["val"]
            parts = listed if isinstance(listed, list) else [listed]
            files = [f for part in parts for f in _pictures(path, keys.get("path") or ".", part)]
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        labels = {int(number): name for number, name in numbered}
        return (_picture(file, labels, "kpt_shape" in keys) for file in files)
