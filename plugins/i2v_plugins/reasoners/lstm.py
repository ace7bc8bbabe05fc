"""The reasoner of Chen, Ji and Wu: no geometry, only the embedding and its LSTM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from i2v_plugins.reasoners.association import associate, continues
from i2v_plugins.relations.embedding.model import EmbeddingModel
from i2v_plugins.relations.embedding.windows import windows
from i2vcli.backends import Optionless
from i2vcli.errors import I2VError
from i2vcli.facts.samples import Samples
from i2vcli.graph.boxes import Array
from i2vcli.rcb.base import Entry
from i2vcli.rcb.episodes import Episodes, find_episodes
from i2vcli.rcb.matching import Matcher, Matches

STATIC_GUESSES = 20  # For each pair and moment, as the VidVRD baseline keeps.


class LstmReasoner(Optionless):
    """The paper's model: nearest language vectors, and an LSTM for dynamic relations."""

    def reason(self, matcher: Matcher, wanted: Sequence[Entry]) -> Iterator[Matches]:
        pairs, learned = matcher.pairs, matcher.learned_facts
        if pairs is None or learned is None:
            return
        model: Any = learned.model
        if not model.dynamic_predicates:
            raise I2VError(f"{model.folder}: was trained without an LSTM. Use --reasoner rules.")
        samples, embeddings = learned.embedded(model, pairs, np.ones(len(pairs.lengths), bool))
        # The rules only name the predicates to look for, and the labels that they are for.
        named = {entry.rule.infer: entry for entry in reversed(wanted) if not entry.zoned}
        static = [
            n for n, e in named.items() if not e.rule.sequence and n not in model.dynamic_predicates
        ]
        for source, found in (
            ("embedding", _static(model, samples, embeddings, static)),
            ("lstm", _dynamic(model, samples, embeddings)),
        ):
            for name, spans in found:
                if name in named:
                    fits = [matcher.rows_for(entry) for entry in wanted if entry.rule.infer == name]
                    spans = spans[np.any(fits, axis=0)[pairs.row[spans.starts]]]
                    steps = [(f"learned.{name}", spans)]
                    yield Matches(
                        replace(named[name], name=source), None, spans, spans.scores, steps
                    )


def _static(
    model: EmbeddingModel, samples: Samples, embeddings: Array, names: list[str]
) -> Iterator[tuple[str, Episodes]]:
    if not names:
        return
    pairs = samples.pairs
    chances = model.chances(embeddings, names)
    bar = np.sort(chances, axis=1)[:, -min(STATIC_GUESSES, len(names)), None]
    kept = chances * (chances >= bar)
    nearest = (
        np.interp(np.arange(len(pairs)), samples.cells, np.arange(len(samples))).round().astype(int)
    )
    continuing = continues(pairs)
    for name, scores in zip(names, kept.T, strict=True):
        if scores.any():
            yield name, associate(scores[nearest], continuing)


def _dynamic(
    model: EmbeddingModel, samples: Samples, embeddings: Array
) -> Iterator[tuple[str, Episodes]]:
    """Each window takes its nearest predicate, and scores how far it reaches toward it."""
    starts, ends, chosen = windows(samples)
    if not len(starts):
        return
    batches = np.array_split(chosen, len(chosen) // 2048 + 1)
    read = np.concatenate([model.read_sequences(embeddings[some]) for some in batches])
    reach = read @ model.targets(model.dynamic_predicates).T
    found, nearest = Episodes(starts, ends, reach.max(axis=1).clip(0, 1)), reach.argmax(axis=1)
    for index in np.unique(nearest):
        scores = found[nearest == index].painted(samples.pairs)
        yield model.dynamic_predicates[index], find_episodes(scores, samples.pairs, 1, 0)
