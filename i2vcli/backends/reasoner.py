"""Reasoners find relations among facts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from i2vcli.boxes import Array
from i2vcli.facts.intervals import Intervals
from i2vcli.facts.provider import Rows
from i2vcli.facts.store import FactStore
from i2vcli.plugin import Plugin
from i2vcli.video.crops import CropRequest


@dataclass
class Matches:
    """Where one predicate was found."""

    source: str  # The name of the rule, or of the model.
    spans: Intervals
    weakest: Array  # For each span, the least of its parts. The default graph needs 0.5.
    steps: list[tuple[str, Intervals]]  # The evidence, with one interval for each span.
    zone: str | None = None


@dataclass(eq=False)
class Goal:
    """A relation to look for. There is one for each rule whose predicate a graph may show."""

    predicate: str
    dynamic: bool
    zoned: bool
    rows: Array  # Which rows have the labels that it is for.
    match_rule: Callable[[], Iterator[Matches]]
    of_subject: Callable[[str], Array | None]  # What rules infer of one object, such as `walk`.


class Reasoner(Plugin):
    group = "reasoners"
    reads_pixels: bool = False  # Whether `crops` is asked.
    # Puts its scores on the scale of the rules', where several reasoners are ranked together.
    weight_beside_others: float = 1.0

    def crops(self, rows: Rows) -> Iterable[CropRequest]:
        """The regions whose embeddings `reason` will ask of `facts.crops`."""
        return ()

    def reason(self, facts: FactStore, goals: Sequence[Goal]) -> Iterator[tuple[Goal, Matches]]:
        """It is called for all the objects, and then for each batch of pairs."""
        raise NotImplementedError
