"""Datasets read labelled pictures, and exporters write graphs."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import ClassVar

from i2vcli.files import Content
from i2vcli.graph.model import SceneGraph
from i2vcli.pictures import LabelledPicture, Split
from i2vcli.plugin import Plugin
from i2vcli.validation import Parsed


class Dataset(Plugin):
    """`data` is the parsed content of a JSON or YAML file, and None for any other path."""

    group = "datasets"

    def locate(self, folder: Path, split: Split) -> Path | None:
        """The file in this folder that holds or lists the split, if the format has one."""
        return None

    def claims(self, data: object, path: Path) -> bool:
        """Whether this is the reader's format."""
        raise NotImplementedError

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        raise NotImplementedError


class Exporter(Plugin):
    group = "exporters"
    suffix: ClassVar[str]
    needs_all_relations: ClassVar[bool] = False
    holds_many: ClassVar[bool] = False  # Whether one file can hold several videos.

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> Content:
        """The content of one file in `folder`, for graphs by the name of their video.

        It is text or bytes, whole or piece by piece.
        """
        raise NotImplementedError
