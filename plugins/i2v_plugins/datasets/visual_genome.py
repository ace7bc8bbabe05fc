"""Visual Genome (Krishna and others)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from i2vcli.backends import Optionless
from i2vcli.files import first_file
from i2vcli.graph.pictures import LabelledPicture, Split, Thing


def _thing(entity: dict[str, Any]) -> Thing:
    x, y, width, height = (float(entity[key]) for key in "xywh")
    name = entity.get("name") or next(iter(entity.get("names", ())), "")
    return name, (x, y, x + width, y + height)


class VisualGenomeReader(Optionless):
    """Visual Genome's relationships.json."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, "relationships.json")

    def claims(self, data: Any, path: Path) -> bool:
        first = data[0] if isinstance(data, list) and data else None
        return isinstance(first, dict) and "relationships" in first

    def read(self, data: Any, path: Path, split: Split) -> Iterator[LabelledPicture]:
        for entry in data:
            rows = entry["relationships"]
            yield LabelledPicture(
                f"{entry['image_id']}.jpg",
                [(_thing(r["subject"]), r["predicate"], _thing(r["object"])) for r in rows],
            )
