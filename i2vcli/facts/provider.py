"""Providers give the facts that rules are written in."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from i2vcli.boxes import Array
from i2vcli.facts.lexicon import Action, Lexicon
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.facts.views import Views
from i2vcli.plugin import Plugin
from i2vcli.video.crops import CropRequest, Crops


@dataclass(frozen=True)
class FactInfo:
    about_pairs: bool = False
    either: bool = False  # It is about the pair in a rule about pairs, and else about one object.
    zoned: bool = False  # It is asked once for each zone.
    reserved: bool = False  # It keeps its meaning though a rule infers the same name.


@dataclass
class Rows:
    """What a provider is asked about: all the objects, or a batch of pairs."""

    objects: Objects
    pairs: Pairs | None
    wanted: Array  # For each row, whether a rule could use the answer. The others may be 0.
    measure: Callable[[str], Array]  # Gives a measure, such as "distance", for each time step.
    crops: Crops
    lexicon: Lexicon
    views: Views | None  # None without an image-text model.
    zone: list[tuple[float, float]] | None = None

    @property
    def timelines(self) -> Objects | Pairs:
        return self.objects if self.pairs is None else self.pairs


class FactProvider(Plugin):
    """It is built once, when one of its facts is first needed.

    The simplest provider has one fact, under the name of its entry point. It sets `about_pairs`
    and has `scores`. One with several facts has `declare` and `provide`.
    """

    group = "facts"
    about_pairs: ClassVar[bool] = False
    has_model: ClassVar[bool] = (
        False  # Whether `advice`, `predicates`, `actions` and `meet` are asked.
    )
    reads_pixels: bool = False  # Whether `crops` is asked.

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        """Its facts by name. A name that ends in a dot stands for all that start with it."""
        return {entry_name: FactInfo(cls.about_pairs)}

    def scores(self, timelines: Objects | Pairs) -> Array:
        raise NotImplementedError

    def provide(self, name: str, rows: Rows) -> Array | None:
        """A score from 0 to 1 for each time step of `rows.timelines`. None stands for all 0."""
        return self.scores(rows.timelines)

    def crops(self, name: str, rows: Rows) -> Iterable[CropRequest]:
        """The regions whose embeddings `provide` will ask of `rows.crops`."""
        return ()

    def advice(self, name: str) -> tuple[Literal["error", "warning"], str] | None:
        """What is wrong or doubtful about this fact in a user's rule."""
        return None

    def predicates(self) -> Mapping[str, tuple[str, Literal["always", "ranked"]]]:
        """Facts that go into the graph without a rule: each one's predicate, and its `show`."""
        return {}

    def actions(self) -> Sequence[Action]:
        """Actions that it scores beyond those of the rule files."""
        return ()

    def meet(self, labels: Collection[str]) -> None:
        """It is told the labels that it will be asked about, and may warn of them."""
