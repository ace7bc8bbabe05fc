"""What each kind of plugin must do, and how plugins are found.

A backend is a class named by an entry point in the group `i2v.KIND`. It has a pydantic model
`Options`, and is built from one instance of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import ValidationError

from i2vcli.documents import Strict, faults_of
from i2vcli.errors import I2VError, UsageError, first_line, suggest

if TYPE_CHECKING:
    from numpy.random import Generator

    from i2vcli.facts.samples import Samples
    from i2vcli.graph.boxes import Array
    from i2vcli.graph.model import SceneGraph, Track
    from i2vcli.graph.pictures import LabelledPicture, Split
    from i2vcli.rcb.base import Entry
    from i2vcli.rcb.matching import Matcher, Matches
    from i2vcli.video.frame import Frame

KINDS = (
    "detectors",
    "trackers",
    "relations",
    "reasoners",
    "facts",
    "datasets",
    "adapters",
    "translators",
    "exporters",
)


class Optionless:
    """A base for backends that have nothing to set."""

    class Options(Strict):
        pass

    def __init__(self, options: Options) -> None:
        self.options = options


@dataclass
class Detections:
    boxes: Array  # (N, 4), in pixels of the frame as a player shows it.
    scores: Array  # (N,), from 0 to 1.
    classes: Array  # (N,), indices into the detector's labels.

    def __getitem__(self, chosen: Array) -> Detections:
        return Detections(self.boxes[chosen], self.scores[chosen], self.classes[chosen])

    @classmethod
    def joined(cls, parts: Iterable[Detections]) -> Detections:
        import numpy as np

        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class Detector(Protocol):
    """Finds objects in one frame.

    It may also have `even_score`, the score at which a box is right half the time (default 0.5),
    `batch_size` with `detect_batch(frames)`, and a static `claims(source: str) -> bool`, to take
    `--detector SOURCE`. With `claims_last = True`, it is asked after the others.
    """

    @property
    def labels(self) -> Sequence[str]: ...

    def detect(self, frame: Frame) -> Detections: ...


class WindowDetector(Detector, Protocol):
    """A slow detector whose cost falls with its input. The tracker spends a budget on it."""

    takes_windows: bool

    def detect_window(self, frame: Frame, window: Array, pixels: float) -> Detections:
        """Looks only in the box `window`, which is in fractions of the frame.

        It scales that part to `pixels` times as many pixels as it gives a whole frame.
        """


@dataclass
class Tracking:
    objects: list[Track]
    cuts: list[int] = field(default_factory=list)
    camera: Array | None = None  # (frames analysed, 4), as in the graph.


class Tracker(Protocol):
    """With `resumes = True`, it is also given a `bookmark` to save its state in."""

    def track(self, frames: Iterable[Frame], detector: Detector) -> Tracking: ...


class RelationModel(Protocol):
    """Scores static relations. Rules know them as `learned.PREDICATE`."""

    predicates: Sequence[str]  # Those that it was trained on; it may score others too.
    labels: Sequence[str]

    def embed(self, samples: Samples) -> Array:
        """(N, D): whatever `scores` needs to know of each sample."""

    def scores(self, embeddings: Array, predicates: Sequence[str]) -> Array:
        """(N, P), from 0 to 1."""


class Fact(Protocol):
    """A new fact for rules, under the name of its entry point."""

    about_pairs: bool

    def scores(self, cells: Any) -> Array:
        """From 0 to 1, for each cell of the `Pairs`, or else of the `Objects`."""


class Dataset(Protocol):
    def locate(self, folder: Path, split: Split) -> Path | None:
        """The file in this folder that holds or lists the split, if the format has one."""

    def claims(self, data: Any, path: Path) -> bool:
        """Whether this is the reader's format. `data` is the parsed JSON or YAML, or else None."""

    def read(self, data: Any, path: Path, split: Split) -> Iterator[LabelledPicture]: ...


class Adapter(Protocol):
    """A method of `i2v adapt`: a torch module that adds losses to the detector's."""

    def attach(self, setup: Any) -> None:
        """Builds its layers. `setup` holds the job and the networks."""

    def __call__(self, step: Any) -> dict[str, Any]:
        """Losses by name. `step` holds the batch, and the network's passes over it."""


class Translator(Protocol):
    """Makes a labelled picture look like the footage, and leaves everything where it is."""

    def fit(self, job: Any) -> None: ...

    def translate(self, pixels: Array, random: Generator) -> Array:
        """(height, width, 3) bytes, in and out."""


class Reasoner(Protocol):
    def reason(self, matcher: Matcher, wanted: Sequence[Entry]) -> Iterator[Matches]:
        """Find the wanted rules' predicates among the objects or pairs that the matcher holds."""


class Exporter(Protocol):
    suffix: str
    needs_all_relations: bool
    holds_many: bool  # Whether one file can hold several videos.

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> str:
        """The text of one file in `folder`, for graphs by the name of their video."""


@cache
def installed(kind: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=f"i2v.{kind}")}


def backend_class(kind: str, name: str) -> Any:
    if name not in installed(kind):
        raise UsageError(f'unknown {kind[:-1]} "{name}". {suggest(name, installed(kind))}')
    try:
        backend = installed(kind)[name].load()
        backend.Options.model_fields  # noqa: B018 - a backend without them is broken
    except Exception as error:
        raise I2VError(
            f'the {kind[:-1]} plugin "{name}" does not load: {first_line(error)}. '
            "Mend or uninstall it."
        ) from error
    return backend


def working(kind: str) -> Iterator[tuple[str, Any]]:
    """The backends that load: a broken plugin breaks only itself."""
    for name in installed(kind):
        with suppress(I2VError):
            yield name, backend_class(kind, name)


def create(kind: str, name: str, options: Mapping[str, Any] = {}, **offered: Any) -> Any:
    """Build a backend. Of `offered`, it gets the values that its options have a field for."""
    backend = backend_class(kind, name)
    fields = backend.Options.model_fields
    taken = {key: value for key, value in offered.items() if key in fields and value is not None}
    try:
        checked = backend.Options.model_validate({**taken, **options})
    except ValidationError as error:
        faults = (f'options of the {kind[:-1]} "{name}": {fault}' for _, fault in faults_of(error))
        raise UsageError("\n".join(faults)) from error
    return backend(checked)


def detector_for(source: str) -> str:
    """The plugin of this name, or else the one that claims this model name, folder or file."""
    if source in installed("detectors"):
        return source
    for name, backend in sorted(
        working("detectors"), key=lambda one: getattr(one[1], "claims_last", False)
    ):
        if hasattr(backend, "claims") and backend.claims(source):
            return name
    raise UsageError(
        f'--detector "{source}" is no plugin, run, model file or Hugging Face name (owner/model). '
        + suggest(source, installed("detectors"))
    )


@dataclass
class PluginReport:
    kind: str
    name: str
    summary: str
    options: list[str]
    works: bool


def list_plugins() -> Iterator[PluginReport]:
    for kind in KINDS:
        for name in sorted(installed(kind)):
            try:
                backend = backend_class(kind, name)
            except I2VError as error:
                yield PluginReport(kind, name, str(error), [], works=False)
            else:
                summary = (backend.__doc__ or "").strip().partition("\n")[0]
                yield PluginReport(kind, name, summary, list(backend.Options.model_fields), True)
