"""Pascal VOC (Everingham and others), and the tools that save its XML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from i2vcli.backends import Optionless
from i2vcli.errors import I2VError
from i2vcli.files import files_in, first_file, read_lines
from i2vcli.graph.pictures import LabelledPicture, Split
from i2vcli.graph.sources import understood

_LISTS = {"train": ("train.txt", "trainval.txt"), "val": ("val.txt", "test.txt")}


def _xml_files(folder: Path) -> list[Path]:
    places = (folder / "Annotations", folder / "annotations", folder)
    return next(filter(None, (files_in(place, {".xml"}) for place in places)), [])


def _number(parent: ElementTree.Element, key: str) -> float:
    if not (text := (parent.findtext(key) or "").strip()):
        raise KeyError(key)
    return float(text.replace(",", "."))


def _picture(file: Path, folder: Path) -> LabelledPicture:
    try:
        root = ElementTree.parse(file).getroot()
    except ElementTree.ParseError as error:
        raise I2VError(f"{file}:{error.position[0]}: not valid XML. Save it again.") from error
    except OSError as error:
        raise I2VError(f"{file}: {error.strerror}. Add it, or take it off the list.") from error
    # Files get renamed in pairs, and <filename> is left as it was.
    picture = LabelledPicture(f"{file.stem}.jpg", folder=folder)
    sides = [(root.findtext(f"size/{key}") or "").strip() for key in ("width", "height")]
    if all(side.isdecimal() for side in sides):
        picture.stated_size = (int(sides[0]), int(sides[1]))
    with understood(file, "Pascal VOC"):
        for entry in root.findall("object"):  # Not its <part> boxes, such as a hand.
            x1, y1, x2, y2 = (
                _number(entry, f"bndbox/{key}") for key in ("xmin", "ymin", "xmax", "ymax")
            )
            shift = x1 < x2 and y1 < y2  # VOC counts from 1; an empty box must stay empty.
            box = (max(x1 - shift, 0), max(y1 - shift, 0), x2, y2)
            difficult = (entry.findtext("difficult") or "").strip().lower() in ("1", "true")
            things = picture.ignored if difficult else picture.objects
            things.append((entry.findtext("name") or "", box))
    return picture


class VocReader(Optionless):
    """Pascal VOC: its folder, a list in its ImageSets, or any folder of its XML files."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder / "ImageSets" / "Main", *_LISTS[split])

    def claims(self, data: Any, path: Path) -> bool:
        return bool(_xml_files(path)) if path.is_dir() else "ImageSets" in path.resolve().parts

    def read(self, data: Any, path: Path, split: Split) -> Iterator[LabelledPicture]:
        if path.is_dir():
            files = _xml_files(path)
            root = path.resolve().parent if path.name.lower() == "annotations" else path
        else:
            root = next(p for p in path.resolve().parents if p.name == "ImageSets").parent
            names = (line.split()[0] for line in read_lines(path))
            files = [root / "Annotations" / f"{name}.xml" for name in dict.fromkeys(names)]
        folder = root / "JPEGImages" if (root / "JPEGImages").is_dir() else root
        return (_picture(file, folder) for file in files)
