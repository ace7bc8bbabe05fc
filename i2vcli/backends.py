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
    from i2vcli.facts.samples import Samples
    from i2vcli.graph.boxes import Array
    from i2vcli.graph.model import SceneGraph, Track
    from i2vcli.graph.pictures import LabelledPicture
    from i2vcli.rcb.base import Entry
    from i2vcli.rcb.matching import Matcher, Matches
    from i2vcli.video.frame import Frame

KINDS = ("detectors", "trackers", "relations", "reasoners", "datasets", "exporters")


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


class Detector(Protocol):
    """Finds objects in one frame.

    It may also have `even_score`, the score at which a box is right half the time (default 0.5),
    and a static `claims(source: str) -> bool`, to take `--detector SOURCE`.
    """

    labels: Sequence[str]

    def detect(self, frame: Frame) -> Detections: ...


@dataclass
class Tracking:
    objects: list[Track]
    cuts: list[int] = field(default_factory=list)
    camera: Array | None = None  # (frames analysed, 4), as in the graph.


class Tracker(Protocol):
    def track(self, frames: Iterable[Frame], detector: Detector) -> Tracking: ...


class RelationModel(Protocol):
    """Scores static relations. Rules know them as `learned.PREDICATE`."""

    predicates: Sequence[str]  # Those that it was trained on; it may score others too.
    labels: Sequence[str]

    def embed(self, samples: Samples) -> Array:
        """(N, D): whatever `scores` needs to know of each sample."""

    def scores(self, embeddings: Array, predicates: Sequence[str]) -> Array:
        """(N, P), from 0 to 1."""


class Dataset(Protocol):
    usual_file: str  # What to look for when a folder is given.

    def claims(self, data: Any) -> bool:
        """Whether this parsed JSON or YAML is in the reader's format."""

    def read(self, data: Any, path: Path) -> Iterator[LabelledPicture]: ...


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
    for name, backend in working("detectors"):
        if hasattr(backend, "claims") and backend.claims(source):
            return name
    raise UsageError(
        f'--detector "{source}" is no plugin, model folder or Hugging Face name (owner/model). '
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
