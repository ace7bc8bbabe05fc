"""i2v's small format for a user's own labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from i2vcli.backends import (
    Box,
    Dataset,
    LabelledPicture,
    Options,
    Parsed,
    Split,
    first_file,
    key_name,
    suggest,
)


class _Object(Options):
    id: int | str | None = Field(None, description="Default: its label.")
    label: str
    box: Box
    ignore: bool = Field(False, description="Neither an object to find, nor background.")

    @property
    def key(self) -> str:
        return key_name(self.label if self.id is None else self.id)


class _Picture(Options):
    file: str = ""
    objects: list[_Object] = []
    relations: list[Annotated[list[int | str], Field(min_length=2, max_length=3)]] = []

    @model_validator(mode="after")
    def _names_its_objects(self) -> Self:
        keys = [thing.key for thing in self.objects]
        for relation in self.relations:
            for key in map(key_name, relation[::2]):
                if keys.count(key) > 1:
                    raise ValueError(f'two objects are called "{key}". Give each an "id"')
                if key not in keys:
                    raise ValueError(f'a relation names no object "{key}". {suggest(key, keys)}')
        return self


class _Labels(Options):
    version: int = Field(1, ge=1, le=1)
    pictures: list[_Picture]


class OwnLabelsReader(Dataset):
    """Your own labels, as JSON or YAML: pictures, their objects, and relations."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, "labels.yaml", "labels.json")

    def claims(self, data: object, path: Path) -> bool:
        return isinstance(data, dict) and "pictures" in map(key_name, data)

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        for picture in _Labels.model_validate(data).pictures:
            things = {thing.key: (thing.label, thing.box) for thing in picture.objects}
            # What one object does alone is held as a relation to itself.
            relations = [(*relation, relation[0])[:3] for relation in picture.relations]
            yield LabelledPicture(
                picture.file.replace("\\", "/"),
                [(things[key_name(s)], str(verb), things[key_name(o)]) for s, verb, o in relations],
                [(thing.label, thing.box) for thing in picture.objects if not thing.ignore],
                [(thing.label, thing.box) for thing in picture.objects if thing.ignore],
            )
