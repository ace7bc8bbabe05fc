"""The kinds of plugin that training commands use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from numpy.random import Generator

from i2vcli.boxes import Array
from i2vcli.pictures import CheckedPicture
from i2vcli.plugin import Plugin
from i2vcli.validation import Parsed

Report = dict[str, Parsed]  # As a run's report.json holds it.


class Trainer(Plugin):
    """Does the work of the training command whose name it has."""

    group = "trainers"
    needs_train = True

    def train(self, folder: Path, config: Path | None, flags: Mapping[str, object]) -> Report:
        """Trains into the run `folder`, or goes on with it. Returns its report."""
        raise NotImplementedError


class Adapter(Plugin):
    """What a method of `i2v adapt` declares. `i2v_plugins.adaptation.method` has its methods."""

    group = "adapters"
    needs_source: ClassVar[bool] = True  # If not, a teacher's labels can take the source's place.
    uses_target: ClassVar[bool] = True  # Whether batches hold frames of the footage.
    uses_context: ClassVar[bool] = False  # Whether the detector gets SW-Faster's context layers.
    propagates: ClassVar[bool] = False  # Whether it heeds --propagate.
    paper_settings: ClassVar[Mapping[str, object]] = {}  # Its own values for --preset paper.


class TranslationSettings(Protocol):
    """Among the keys of `translate`'s config."""

    @property
    def preset(self) -> str | None: ...

    size: int
    steps: int
    device: str
    seed: int


class FootageFrame(Protocol):
    def pixels(self) -> Array: ...


class Footage(Protocol):
    @property
    def frames(self) -> Sequence[FootageFrame]: ...

    @property
    def bits_per_pixel(self) -> float: ...


@dataclass
class TranslateJob:
    settings: TranslationSettings
    folder: Path
    pictures: list[CheckedPicture]
    footage: Footage


class Translator(Plugin):
    """Makes a labelled picture look like the footage, and leaves everything where it is."""

    group = "translators"

    def fit(self, job: TranslateJob) -> None:
        raise NotImplementedError

    def translate(self, pixels: Array, random: Generator) -> Array:
        """(height, width, 3) bytes, in and out."""
        raise NotImplementedError
