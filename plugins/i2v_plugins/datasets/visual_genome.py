"""Visual Genome (Krishna and others)."""

from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import Dataset, LabelledPicture, Parsed, Split, Thing, first_file


def _thing(entity: dict[str, Parsed]) -> Thing:
    x, y, width, height = (float(entity[key]) for key in "xywh")
    name = entity.get("name") or next(iter(entity.get("names", ())), "")
    return name, (x, y, x + width, y + height)


class VisualGenomeReader(Dataset):
    """Visual Genome's relationships.json."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, "relationships.json")

    def claims(self, data: object, path: Path) -> bool:
        first = data[0] if isinstance(data, list) and data else None
        return isinstance(first, dict) and "relationships" in first

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        for entry in data:
            rows = entry["relationships"]
            yield LabelledPicture(
                f"{entry['image_id']}.jpg",
                [(_thing(r["subject"]), r["predicate"], _thing(r["object"])) for r in rows],
            )
