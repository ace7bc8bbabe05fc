"""COCO (Lin and others), and the tools that save its JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from i2vcli.backends import Optionless
from i2vcli.graph.pictures import LabelledPicture, Split


class CocoReader(Optionless):
    """A COCO instances file, or the folder that holds it."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        patterns = (
            f"annotations/instances_{split}*.json",
            f"{split}*/_annotations.coco.json",
            "annotations/instances*.json",
            "*.coco.json",
        )
        return next(filter(None, (max(folder.glob(one), default=None) for one in patterns)), None)

    def claims(self, data: Any, path: Path) -> bool:
        return isinstance(data, dict) and {"images", "annotations"} <= data.keys()

    def read(self, data: Any, path: Path, split: Split) -> Iterator[LabelledPicture]:
        folder = path.resolve().parent
        if folder.name == "annotations":
            own = folder.parent / path.stem.removeprefix("instances_")
            folder = own if own.is_dir() else folder.parent
        labels = {str(category["id"]): category["name"] for category in data["categories"]}
        pictures = {
            str(entry["id"]): LabelledPicture(
                entry["file_name"].replace("\\", "/"),
                folder=folder,
                stated_size=(entry.get("width"), entry.get("height")),
            )
            for entry in data["images"]
        }
        for entry in data["annotations"]:
            if (picture := pictures.get(str(entry["image_id"]))) is None:
                raise ValueError(f"an annotation is for the unlisted image {entry['image_id']}")
            x, y, width, height = map(float, entry["bbox"])
            things = picture.ignored if int(entry.get("iscrowd") or 0) else picture.objects
            things.append(
                (labels.get(str(entry["category_id"]), ""), (x, y, x + width, y + height))
            )
        return iter(pictures.values())
