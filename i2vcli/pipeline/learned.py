"""Static models as a source of facts: `learned.ride`."""

import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from i2vcli import backends
from i2vcli.facts.pairs import Pairs
from i2vcli.facts.samples import Samples
from i2vcli.graph.boxes import Array
from i2vcli.rcb.base import RuleBase
from i2vcli.vocabulary import own_label

log = logging.getLogger("i2v")


def _means_something_else(name: str, base: RuleBase) -> bool:
    """VRD's `walk` is about a pair, and ours is a gait that other rules are built on."""
    entries = base.rules_for(name)
    return bool(entries) and not any(e.on_pairs and e.rule.show != "never" for e in entries)


class LearnedFacts:
    """The user's model, if any, and the shipped one for the predicates that it lacks."""

    def __init__(self, run: Path | None) -> None:
        self.run = run
        self.shipped: backends.RelationModel = backends.create("relations", "embedding")
        self.model: backends.RelationModel = (
            backends.create("relations", "embedding", model=run) if run else self.shipped
        )
        self.predicates = {*self.model.predicates, *self.shipped.predicates}
        self._batch: Pairs | None = None
        self._embedded: dict[tuple[int, bytes], tuple[Samples, Array]] = {}

    def embedded(
        self, model: backends.RelationModel, pairs: Pairs, rows: Array
    ) -> tuple[Samples, Array]:
        """Kept for the latest batch, as several facts and reasoners ask for the same."""
        if pairs is not self._batch:
            self._batch, self._embedded = pairs, {}
        if (key := (id(model), rows.tobytes())) not in self._embedded:
            samples = Samples(pairs, rows)
            self._embedded[key] = samples, model.embed(samples)
        return self._embedded[key]

    def scores(self, pairs: Pairs, rows: Array, predicate: str) -> Array:
        if not rows.any():
            return np.zeros(len(pairs))
        borrowed = predicate not in self.model.predicates and predicate in self.shipped.predicates
        model = self.shipped if borrowed else self.model
        samples, embeddings = self.embedded(model, pairs, rows)
        sampled = model.scores(embeddings, [predicate])[:, 0]
        return np.interp(np.arange(len(pairs)), samples.cells, sampled) * rows[pairs.row]

    def own_rules(self, base: RuleBase) -> list[dict[str, Any]]:
        """What the user's model says goes into the graph, unless a rule already weighs it."""
        return [
            {
                "infer": name,
                "while": [f"learned.{name}"],
                "show": "ranked" if name in self.shipped.predicates else "always",
            }
            for name in (self.model.predicates if self.run else ())
            if name not in base.learned_uses and not _means_something_else(name, base)
        ]

    def point_out_labels(self, labels: Collection[str]) -> None:
        trained = set(map(own_label, self.model.labels))
        if self.run and labels and not trained & set(map(own_label, labels)):
            log.warning(
                f'{self.run}: was trained on none of these labels: "{min(trained)}" against '
                f'"{min(labels)}". It will judge them by the likeness of the words.'
            )
