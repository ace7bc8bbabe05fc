"""The static model as a provider of facts: `learned.ride`."""

import logging
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

import numpy as np

from i2v_plugins.facts.actions.provider import ActionFacts
from i2v_plugins.relations.embedding.model import DEFAULT, EmbeddingModel
from i2v_plugins.relations.embedding.samples import Samples
from i2vcli.backends import (
    DOES_TO,
    Array,
    CropRequest,
    FactInfo,
    FactProvider,
    Options,
    Pairs,
    Rows,
    own_label,
)

log = logging.getLogger("i2v")
PREFIX = "learned."


class LearnedFacts(FactProvider):
    """Relations learned from still pictures: your --model's, and else the shipped model's."""

    has_model = True

    class Options(Options):
        model: Path | None = None

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        return {PREFIX: FactInfo(about_pairs=True, reserved=True)}

    def __init__(self, options: Options) -> None:
        self.probed = ActionFacts(ActionFacts.Options(model=options.model))
        self._probed = {one.verb: DOES_TO + one.name for one in self.probed.actions() if one.thing}
        self.run = None if self.probed.probe else options.model
        self.shipped = EmbeddingModel(DEFAULT)
        self.model = EmbeddingModel(self.run) if self.run else self.shipped
        self.reads_pixels = self.model.embedder is not None
        self._batch: Pairs | None = None
        self._embedded: dict[tuple[Path, bytes], tuple[Samples, Array]] = {}

    def provide(self, name: str, rows: Rows) -> Array | None:
        if action := self._probed.get(name.removeprefix(PREFIX)):
            return self.probed.provide(action, rows)
        pairs, predicate, model = rows.pairs, name.removeprefix(PREFIX), self._model_for(name)
        if pairs is None or not rows.wanted.any():
            return np.zeros(len(rows.timelines))
        if pairs is not self._batch:
            self._batch, self._embedded = pairs, {}
        if (key := (model.folder, rows.wanted.tobytes())) not in self._embedded:
            samples = Samples(pairs, rows.wanted)
            self._embedded[key] = samples, model.embed(samples, rows.crops)
        samples, embeddings = self._embedded[key]
        sampled = model.scores(embeddings, [predicate])[:, 0]
        return np.interp(np.arange(len(pairs)), samples.positions, sampled) * rows.wanted[pairs.row]

    def crops(self, name: str, rows: Rows) -> Iterable[CropRequest]:
        model = self._model_for(name)
        return () if rows.pairs is None else model.crops(Samples(rows.pairs, rows.wanted))

    def advice(self, name: str) -> tuple[Literal["error", "warning"], str] | None:
        """A word that is new to the model can be scored, but a near miss is a slip of the pen."""
        predicate, known = (
            name.removeprefix(PREFIX),
            {*self.model.predicates, *self.shipped.predicates, *self._probed},
        )
        if predicate in known:
            return None
        cause = f'the relation model was not trained on "{predicate}"'
        if near := get_close_matches(predicate, known, n=1, cutoff=0.75):
            return "error", f'{cause}. Did you mean "{PREFIX}{near[0]}"?'
        return "warning", f"{cause}, and scores it from the word alone."

    def predicates(self) -> Mapping[str, tuple[str, Literal["always", "ranked"]]]:
        return {
            PREFIX + name: (name, "ranked" if name in self.shipped.predicates else "always")
            for name in (self.model.predicates if self.run else ())
        }

    def meet(self, labels: Collection[str]) -> None:
        trained = set(map(own_label, self.model.labels))
        if self.run and labels and not trained & set(map(own_label, labels)):
            log.warning(
                f'{self.run}: was trained on none of these labels: "{min(trained)}" against '
                f'"{min(labels)}". It will judge them by the likeness of the words.'
            )

    def _model_for(self, name: str) -> EmbeddingModel:
        predicate = name.removeprefix(PREFIX)
        borrowed = predicate not in self.model.predicates and predicate in self.shipped.predicates
        return self.shipped if borrowed else self.model
