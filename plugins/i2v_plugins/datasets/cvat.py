"""The XML of "CVAT for images"."""

from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import Dataset, LabelledPicture, Split, first_file, read_xml, shape_box


class CvatReader(Dataset):
    """The annotations.xml of "CVAT for images"."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, "annotations.xml")

    def claims(self, data: object, path: Path) -> bool:
        return path.suffix.lower() == ".xml" and read_xml(path).find("image") is not None

    def read(self, data: object, path: Path, split: Split) -> Iterator[LabelledPicture]:
        images = read_xml(path).findall("image")
        own = [image for image in images if image.get("subset", "").lower().startswith(split)]
        for image in own or images:
            folders = (path.parent / "images" / image.get("subset", ""), path.parent / "images")
            yield LabelledPicture(
                image.attrib["name"],
                objects=[(s.attrib["label"], box) for s in image if (box := shape_box(s))],
                folder=next(filter(Path.is_dir, folders), None),
                stated_size=(int(image.attrib["width"]), int(image.attrib["height"])),
            )
