"""The reasoner of Chen, Ji and Wu: no geometry, only the embedding and its LSTM."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from i2v_plugins.facts.actions.probe import Probe
from i2v_plugins.reasoners.association import associate, continues
from i2v_plugins.relations.embedding.model import DEFAULT, EmbeddingModel
from i2v_plugins.relations.embedding.samples import Samples
from i2v_plugins.relations.embedding.windows import windows
from i2vcli.backends import (
    Array,
    CropRequest,
    FactStore,
    Goal,
    I2VError,
    Intervals,
    Matches,
    Options,
    Reasoner,
    Rows,
    find_intervals,
)

STATIC_GUESSES = 20  # For each pair and moment, as the VidVRD baseline keeps.


class LstmReasoner(Reasoner):
    """The paper's model: nearest language vectors, and an LSTM for dynamic relations."""

    class Options(Options):
        model: Path = DEFAULT

    def __init__(self, options: Options) -> None:
        self.model = model = EmbeddingModel(
            DEFAULT if Probe.file_in(options.model) else options.model
        )
        self.reads_pixels = model.embedder is not None
        if not model.dynamic_predicates:
            raise I2VError(f"{model.folder}: was trained without an LSTM. Use --reasoner rules.")

    def crops(self, rows: Rows) -> Iterable[CropRequest]:
        return () if rows.pairs is None else self.model.crops(Samples(rows.pairs, rows.wanted))

    def reason(self, facts: FactStore, goals: Sequence[Goal]) -> Iterator[tuple[Goal, Matches]]:
        pairs, model = facts.pairs, self.model
        if pairs is None:
            return
        samples = Samples(pairs, np.ones(len(pairs.lengths), bool))
        embeddings = model.embed(samples, facts.crops)
        # The rules only name the predicates to look for, and the labels that they are for.
        named = {goal.predicate: goal for goal in reversed(goals) if not goal.zoned}
        static = [
            n for n, g in named.items() if not g.dynamic and n not in model.dynamic_predicates
        ]
        for source, found in (
            ("embedding", _static(model, samples, embeddings, static)),
            ("lstm", _dynamic(model, samples, embeddings)),
        ):
            for name, spans in found:
                if name in named:
                    fits = np.any([goal.rows for goal in goals if goal.predicate == name], axis=0)
                    spans = spans[fits[pairs.row[spans.starts]]]
                    steps = [(f"learned.{name}", spans)]
                    yield named[name], Matches(source, spans, spans.scores, steps)


def _static(
    model: EmbeddingModel, samples: Samples, embeddings: Array, names: list[str]
) -> Iterator[tuple[str, Intervals]]:
    if not names:
        return
    pairs = samples.pairs
    chances = model.chances(embeddings, names)
    bar = np.sort(chances, axis=1)[:, -min(STATIC_GUESSES, len(names)), None]
    kept = chances * (chances >= bar)
    nearest = (
        np.interp(np.arange(len(pairs)), samples.positions, np.arange(len(samples)))
        .round()
        .astype(int)
    )
    continuing = continues(pairs)
    for name, scores in zip(names, kept.T, strict=True):
        if scores.any():
            yield name, associate(scores[nearest], continuing)


def _dynamic(
    model: EmbeddingModel, samples: Samples, embeddings: Array
) -> Iterator[tuple[str, Intervals]]:
    """Each window takes its nearest predicate, and scores how far it reaches toward it."""
    starts, ends, chosen = windows(samples)
    if not len(starts):
        return
    batches = np.array_split(chosen, len(chosen) // 2048 + 1)
    read = np.concatenate([model.read_sequences(embeddings[some]) for some in batches])
    reach = read @ model.targets(model.dynamic_predicates).T
    found, nearest = Intervals(starts, ends, reach.max(axis=1).clip(0, 1)), reach.argmax(axis=1)
    for index in np.unique(nearest):
        scores = found[nearest == index].painted(samples.pairs)
        yield model.dynamic_predicates[index], find_intervals(scores, samples.pairs, 1, 0)
