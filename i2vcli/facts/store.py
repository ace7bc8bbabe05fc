"""The facts and measures of all the objects, or of one batch of pairs. Each is computed once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import I2VError
from i2vcli.facts.catalogue import Catalogue
from i2vcli.facts.lexicon import Lexicon
from i2vcli.facts.measures import OBJECT_MEASURES, PAIR_MEASURES
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.facts.provider import Rows
from i2vcli.facts.views import Views
from i2vcli.names import split_role
from i2vcli.video.crops import Crops

# For a fact's name, and a batch of pairs or None: the rows that some rule could use it on.
Wanted = Callable[[str, Pairs | None], Array]


@dataclass
class FactSources:
    """What all the stores of one video share."""

    catalogue: Catalogue
    objects: Objects
    zones: Mapping[str, list[tuple[float, float]]]
    lexicon: Lexicon
    wanted: Wanted
    crops: Crops
    views: Views | None


class FactStore:
    """Among pairs, a name about one object may start with `subject.` or `object.`."""

    def __init__(
        self,
        sources: FactSources,
        pairs: Pairs | None = None,
        of_objects: FactStore | None = None,
    ) -> None:
        self._sources, self._parent = sources, of_objects
        self.objects, self.pairs, self.crops = sources.objects, pairs, sources.crops
        self._known: dict[tuple[str, str, str | None], Array] = {}
        self._nowhere = np.broadcast_to(np.float32(0), len(self.timelines))

    @property
    def timelines(self) -> Objects | Pairs:
        return self.objects if self.pairs is None else self.pairs

    @property
    def _of_objects(self) -> FactStore:
        """Stored, it would be a cycle, which keeps a long graph's arrays until a collection."""
        return self._parent or self

    def for_pairs(self, pairs: Pairs) -> FactStore:
        return FactStore(self._sources, pairs, self._of_objects)

    def rows(self, fact: str | None = None, zone: str | None = None) -> Rows:
        """What a provider is asked for this fact. Without a fact, every row is wanted."""
        sources, count = self._sources, len(self.timelines.lengths)
        wanted = sources.wanted(fact, self.pairs) if fact else np.ones(count, bool)
        pixels = (sources.crops, sources.lexicon, sources.views)
        polygon = sources.zones[zone] if zone else None
        return Rows(self.objects, self.pairs, wanted, self.measure, *pixels, polygon)

    def measure(self, name: str) -> Array:
        if (key := ("measure", name, None)) not in self._known:
            bare = split_role(name)[1]
            if self.pairs is None:
                values = OBJECT_MEASURES[bare](self.objects)
            elif bare in PAIR_MEASURES:
                values = PAIR_MEASURES[bare](self.pairs)
            else:
                values = self.of_role(name, self._of_objects.measure(bare))
            self._known[key] = values.astype(np.float32, copy=False)
        return self._known[key]

    def scores(self, name: str, zone: str | None = None) -> Array:
        """A provider's fact, from 0 to 1 for each time step."""
        bare = split_role(name)[1]
        if (info := self._sources.catalogue.info(bare)) is None:
            raise I2VError(f'no provider gives the fact "{name}".')
        if (key := ("fact", name, zone := zone if info.zoned else None)) not in self._known:
            is_of_pair = info.about_pairs or (info.either and name == bare)
            if self.pairs is not None and not is_of_pair:
                self._known[key] = self.of_role(name, self._of_objects.scores(bare, zone))
            else:
                self._known[key] = self._provided(bare, zone)
        return self._known[key]

    def holds_nowhere(self, name: str, zone: str | None = None) -> bool:
        """Whether its provider says so outright. Most actions of the vocabulary are such."""
        return self.scores(name, zone) is self._nowhere

    def of_role(self, name: str, values: Array) -> Array:
        """Objects' values for each time step of the pairs. A bare name is the subject's."""
        assert self.pairs is not None
        return values[self.pairs.object if split_role(name)[0] == "object" else self.pairs.subject]

    def _provided(self, fact: str, zone: str | None) -> Array:
        provided = self._sources.catalogue.provider(fact).provide(fact, self.rows(fact, zone))
        if provided is None:
            return self._nowhere
        scores = np.asarray(provided)
        if scores.shape != (len(self.timelines),) or not ((scores >= 0) & (scores <= 1)).all():
            raise I2VError(f'the fact "{fact}" must give a score from 0 to 1 for each time step.')
        return scores.astype(np.float32, copy=False)
