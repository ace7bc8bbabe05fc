"""COCO (Lin and others), and the tools that save its JSON."""

from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import Dataset, LabelledPicture, Parsed, Split, rotated


class CocoReader(Dataset):
    """A COCO instances file, or the folder that holds it."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        patterns = (
            f"annotations/instances_{split}*.json",
            f"{split}*/_annotations.coco.json",
            "annotations/instances*.json",
            "*.coco.json",
        )
        return next(filter(None, (max(folder.glob(one), default=None) for one in patterns)), None)

    def claims(self, data: object, path: Path) -> bool:
        return isinstance(data, dict) and {"images", "annotations"} <= data.keys()

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        folder = path.resolve().parent
        if folder.name == "annotations":
            subset = path.stem.removeprefix("instances_")
            places = (folder.parent / place for place in (subset, f"images/{subset}", ""))
            folder = next(filter(Path.is_dir, places))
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
            attributes = entry.get("attributes")  # CVAT keeps a box's turn there.
            degrees = attributes.get("rotation") if isinstance(attributes, dict) else None
            box = rotated((x, y, x + width, y + height), float(degrees or 0))
            things.append((labels.get(str(entry["category_id"]), ""), box))
        return iter(pictures.values())
