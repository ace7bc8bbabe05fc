"""Pascal VOC (Everingham and others), and the tools that save its XML."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from i2vcli.backends import (
    Box,
    Dataset,
    I2VError,
    LabelledPicture,
    Split,
    files_in,
    first_file,
    hull,
    read_lines,
    read_xml,
    rotated,
    understood,
)

_LISTS = {
    "train": ("train.txt", "trainval.txt", "default.txt"),
    "val": ("val.txt", "validation.txt", "test.txt", "default.txt"),
}


def _xml_files(folder: Path) -> tuple[Path, list[Path]]:
    """The folder of annotations, and the files in it at any depth."""
    place = next(filter(Path.is_dir, (folder / "Annotations", folder / "annotations", folder)))
    return place, files_in(place, {".xml"}, deep=True)


def _listed(line: str, folder: Path) -> Path:
    """A name may hold spaces. In the list of one class, a number follows it."""
    whole = line.replace("\\", "/")
    names = (whole, re.sub(r"\s+-?[01]$", "", whole), str(Path(whole).with_suffix("")))
    files = [folder / f"{name}.xml" for name in names]
    return next(filter(Path.is_file, files), files[0])


def _number(parent: ElementTree.Element, key: str) -> float:
    if not (text := (parent.findtext(key) or "").strip()):
        raise KeyError(key)
    return float(text.replace(",", "."))


def _box(entry: ElementTree.Element) -> Box:
    if points := entry.findall("polygon/pt"):  # As LabelMe's own XML has them, and CVAT's export.
        box = hull([[_number(point, axis) for axis in "xy"] for point in points])
    else:
        x1, y1, x2, y2 = (_number(entry, f"bndbox/{k}") for k in ("xmin", "ymin", "xmax", "ymax"))
        shift = x1 < x2 and y1 < y2  # VOC counts from 1; an empty box must stay empty.
        box = (max(x1 - shift, 0), max(y1 - shift, 0), x2, y2)
    for attribute in entry.findall("attributes/attribute[name='rotation']"):  # From CVAT.
        box = rotated(box, _number(attribute, "value"))
    return box


def _picture(file: Path, annotations: Path, folder: Path) -> LabelledPicture:
    root = read_xml(file)
    if root.tag != "annotation":
        raise I2VError(f"{file}: is not Pascal VOC's XML. Move it out of this folder.")
    # Files get renamed in pairs, and <filename> is left as it was.
    name = Path(os.path.relpath(file, annotations)).with_suffix(".jpg").as_posix()
    picture = LabelledPicture(name, folder=folder)
    sides = [(root.findtext(f"size/{key}") or "").strip() for key in ("width", "height")]
    if all(side.isdecimal() for side in sides):
        picture.stated_size = (int(sides[0]), int(sides[1]))
    with understood(file, "Pascal VOC"):
        for entry in root.findall("object"):  # Not its <part> boxes, such as a hand.
            difficult = (entry.findtext("difficult") or "").strip().lower() in ("1", "true")
            things = picture.ignored if difficult else picture.objects
            things.append((entry.findtext("name") or "", _box(entry)))
    return picture


class VocReader(Dataset):
    """Pascal VOC: its folder, a list in its ImageSets, or any folder of its XML files."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder / "ImageSets" / "Main", *_LISTS[split])

    def claims(self, data: object, path: Path) -> bool:
        return bool(_xml_files(path)[1]) if path.is_dir() else "ImageSets" in path.resolve().parts

    def read(self, data: object, path: Path, split: Split) -> Iterator[LabelledPicture]:
        if path.is_dir():
            annotations, files = _xml_files(path)
            root = path.resolve().parent if path.name.lower() == "annotations" else path
        else:
            root = next(p for p in path.resolve().parents if p.name == "ImageSets").parent
            annotations = root / "Annotations"
            files = list(dict.fromkeys(_listed(line, annotations) for line in read_lines(path)))
        folder = root / "JPEGImages" if (root / "JPEGImages").is_dir() else root
        return (_picture(file, annotations, folder) for file in files)
