"""labelme (Wada): a JSON file for each picture."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from i2vcli.backends import (
    Dataset,
    I2VError,
    LabelledPicture,
    Parsed,
    Split,
    files_in,
    hull,
    read_json,
    understood,
)

_ENCLOSING = {"rectangle", "polygon", "circle", "mask", "rotation", "oriented_rectangle"}
PROBED_FILES = 20


def _is_labelme(data: object) -> bool:
    return isinstance(data, dict) and {"shapes", "imagePath"} <= data.keys()


def _picture(data: dict[str, Parsed], file: Path) -> LabelledPicture:
    """Shapes of one label and one group are the visible parts of one object."""
    parts: dict[tuple[str, int], list[list[float]]] = defaultdict(list)
    for number, shape in enumerate(data["shapes"]):
        kind, points = shape.get("shape_type") or "polygon", shape["points"]
        if kind == "circle":
            (x, y), radius = points[0], math.dist(*points)
            points = [[x - radius, y - radius], [x + radius, y + radius]]
        if kind in _ENCLOSING:
            group = shape.get("group_id")
            parts[shape["label"], -1 - number if group is None else group] += points
    name = data["imagePath"].replace("\\", "/")
    width, height = data.get("imageWidth"), data.get("imageHeight")
    return LabelledPicture(
        name if (file.parent / name).is_file() else file.with_suffix(Path(name).suffix).name,
        objects=[(label, hull(points)) for (label, _), points in parts.items()],
        folder=file.parent,
        stated_size=(width, height) if width and height else None,
    )


class LabelmeReader(Dataset):
    """A folder of labelme's JSON files, or one of them."""

    def claims(self, data: object, path: Path) -> bool:
        for file in files_in(path, {".json"}, deep=True)[:PROBED_FILES] if path.is_dir() else ():
            with suppress(I2VError):
                if _is_labelme(read_json(file)):
                    return True
        return _is_labelme(data)

    def read(self, data: object, path: Path, split: Split) -> Iterator[LabelledPicture]:
        for file in files_in(path, {".json"}, deep=True) if path.is_dir() else [path]:
            if _is_labelme(content := read_json(file)):
                with understood(file, "from labelme"):
                    picture = _picture(content, file)
                yield picture
