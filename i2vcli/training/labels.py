"""Reads labelled pictures through whichever dataset plugin knows the file, and checks them."""

from collections import Counter
from pathlib import Path

from pydantic import ValidationError

from i2vcli import backends
from i2vcli.documents import faults_of, read_yaml
from i2vcli.errors import I2VError
from i2vcli.files import files_in, read_json
from i2vcli.graph.pictures import CheckedPicture, LabelledPicture, check_picture
from i2vcli.graph.sources import understood
from i2vcli.video.container import PICTURE_SUFFIXES
from i2vcli.video.decode import first_picture


def _labelled(path: Path) -> list[LabelledPicture]:
    readers = [backend(backend.Options()) for _, backend in backends.working("datasets")]
    if path.is_dir():
        usual = [reader.usual_file for reader in readers]
        if not (found := [path / name for name in usual if (path / name).is_file()]):
            raise I2VError(f"{path}: holds none of {', '.join(usual)}. Name the annotation file.")
        path = found[0]
    document = None if path.suffix.lower() == ".json" else read_yaml(path)
    if document and document.faults:
        raise I2VError("\n".join(document.faults))
    data = document.data if document else read_json(path)
    reader = next((reader for reader in readers if reader.claims(data)), None)
    if reader is None:
        raise I2VError(f"{path}: not VRD, Visual Genome or i2v labels. See docs/training.md.")
    with understood(path, "whole and of one format"):
        try:
            return list(reader.read(data, path))
        except ValidationError as error:
            if document is None:
                raise
            faults = (f"{document.where(at)}: {message}" for at, message in faults_of(error))
            raise I2VError("\n".join(faults)) from error


def read_labels(
    path: Path, pictures: Path | None = None, *, need_pixels: bool = False
) -> tuple[list[CheckedPicture], Counter[str]]:
    """The usable labels, and a count of each kind of fault.

    Pictures are looked for by their path, then by their name anywhere under `pictures` or else
    beside the annotations.
    """
    labelled, faults = _labelled(path), Counter[str]()
    folder = pictures or (path if path.is_dir() else path.parent)
    by_name: dict[str, list[Path]] = {}
    for found in files_in(folder, PICTURE_SUFFIXES, deep=True) if need_pixels else ():
        by_name.setdefault(found.name.casefold(), []).append(found)
    checked = []
    for picture in labelled:
        file, size = None, None
        if need_pixels:
            alike = by_name.get(Path(picture.name).name.casefold(), [])
            file = alike[0] if len(alike) == 1 else folder / picture.name
            try:
                size = first_picture(file).size
            except I2VError:
                faults["unreadable pictures" if file.is_file() else "missing pictures"] += 1
                file = None
        checked.append(check_picture(picture, file, size, faults))
    return checked, faults
