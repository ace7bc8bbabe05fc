"""Reads labelled pictures through whichever dataset plugin knows the files, and checks them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from i2vcli import registry
from i2vcli.backends import Dataset
from i2vcli.datasets.pixels import read_pixels
from i2vcli.documents import read_yaml
from i2vcli.errors import I2VError
from i2vcli.files import PICTURE_SUFFIXES, files_in, read_json
from i2vcli.pictures import (
    CheckedPicture,
    Faults,
    LabelledPicture,
    Split,
    check_picture,
)
from i2vcli.progress import progress
from i2vcli.validation import faults_of, understood

OTHER_SHAPE = "pictures of another shape than their labels state"


class NotPicturesError(I2VError):
    """No reader knows the format."""


def read_annotations(path: Path, split: Split = "train") -> list[LabelledPicture]:
    """`split` chooses where a folder or file holds several."""
    readers = [registry.create(Dataset, name) for name, _ in registry.working(Dataset)]
    if path.is_dir():
        path = next(filter(None, (reader.locate(path, split) for reader in readers)), path)
    elif not path.exists():
        raise I2VError(f"{path}: no such file or folder. Check the path.")
    document = read_yaml(path) if path.suffix.lower() in (".yaml", ".yml") else None
    if document and document.faults:
        raise I2VError("\n".join(document.faults))
    data = read_json(path) if path.suffix.lower() == ".json" else document and document.data
    reader = next((reader for reader in readers if reader.claims(data, path)), None)
    if reader is None:
        raise NotPicturesError(
            f"{path}: not labelled pictures in a known format "
            f"({', '.join(sorted(registry.installed(Dataset.group)))}). Name the annotation file."
        )
    with understood(path, "whole and of one format"):
        try:
            pictures = list(reader.read(data, path, split))
            for picture in pictures:
                names = [label for label, _ in picture.things() + picture.ignored]
                names += [picture.name, *(verb or "" for _, verb, _ in picture.relations)]
                for name in (name for name in names if not isinstance(name, str)):
                    raise ValueError(f"{picture.name} has {name} where a name should be")
        except ValidationError as error:
            if document is None:
                raise
            faults = (f"{document.where(at)}: {message}" for at, message in faults_of(error))
            raise I2VError("\n".join(faults)) from error
    for picture in pictures:
        picture.folder = picture.folder or (path if path.is_dir() else path.parent)
    return pictures


def _resized(
    picture: LabelledPicture, stated: tuple[int, int], size: tuple[int, ...], faults: Faults
) -> tuple[LabelledPicture, tuple[int, ...]]:
    """Labels of a picture that has since been scaled are scaled too. Other sizes are left out."""
    scale = np.divide(size, np.array(stated, float))
    sizes = f"{picture.name}, stated as {stated[0]}×{stated[1]} but {size[0]}×{size[1]}"
    if abs(scale[0] / scale[1] - 1) > 0.02:
        faults.add(OTHER_SHAPE, sizes)
        return picture, ()
    faults.add("pictures of another size than stated, whose boxes were scaled", sizes)
    return picture.scaled(*scale.tolist()), size


def check_pictures(
    labelled: Sequence[LabelledPicture], folder: Path | None, faults: Faults
) -> list[CheckedPicture]:
    """Opens every picture. It is looked for by its path, then by its name at any depth."""

    @cache
    def by_stem(root: Path) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for file in files_in(root, PICTURE_SUFFIXES, deep=True):
            found.setdefault(file.stem.casefold(), []).append(file)
        return found

    def located(picture: LabelledPicture) -> Path:
        root = folder or picture.folder or Path()
        file = root / picture.name
        if file.is_file():
            return file
        alike = by_stem(root).get(file.stem.casefold(), [])
        alike = [one for one in alike if one.parent == file.parent] or alike
        alike = [one for one in alike if one.suffix.lower() == file.suffix.lower()] or alike
        return alike[0] if len(alike) == 1 else file

    def measured(file: Path, stated: tuple[int, int] | None) -> tuple[tuple[int, ...], bool]:
        if (pixels := read_pixels(file)) is None:
            return (), False
        size = pixels.shape[1::-1]
        # Some labelling tools draw on the picture as it is stored; their stated size shows it.
        if stated != size and stated == size[::-1]:
            pixels = read_pixels(file, as_stored=True)
            if pixels is not None and pixels.shape[1::-1] == stated:
                return stated, True
        return size, False

    files, checked = list(map(located, labelled)), list[CheckedPicture]()
    pool = ThreadPoolExecutor(4)
    try:
        with progress("Checking the pictures", len(files)) as done:
            sizes = pool.map(measured, files, [picture.stated_size for picture in labelled])
            for picture, file, (size, as_stored) in zip(labelled, files, sizes, strict=True):
                if not size:
                    fault = "unreadable pictures" if file.is_file() else "missing pictures"
                    faults.add(fault, picture.name)
                elif (stated := picture.stated_size) and all(stated) and stated != size:
                    picture, size = _resized(picture, stated, size, faults)
                checked.append(check_picture(picture, file if size else None, size, faults))
                checked[-1].as_stored = as_stored
                done(len(checked))
    finally:
        pool.shutdown(cancel_futures=True)
    if checked and not any(picture.path for picture in checked):
        for fault in faults.keys() & {OTHER_SHAPE}:
            raise I2VError(f"only {fault}, such as {faults.examples[fault]}. Give the originals.")
        raise I2VError(
            f"{files[0]}: none of the {len(files):,} labelled pictures opens. "
            "Name their folder with --pictures."
        )
    return checked


def read_labels(
    path: Path, pictures: Path | None = None, *, need_pixels: bool = False
) -> tuple[list[CheckedPicture], Faults]:
    """The usable labels, and a count of each kind of fault."""
    labelled, faults = read_annotations(path), Faults()
    if need_pixels:
        return check_pictures(labelled, pictures, faults), faults
    return [check_picture(picture, None, (), faults) for picture in labelled], faults
