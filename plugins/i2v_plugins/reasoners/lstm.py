"""The reasoner of Chen, Ji and Wu: no geometry, only the embedding and its LSTM."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from i2v_plugins.facts.actions.probe import Probe
from i2v_plugins.relations.embedding.card import PATHS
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
    Pairs,
    Reasoner,
    Rows,
    find_intervals,
)

_SIDES = {"left of": "right of", "in front of": "behind", "above": "beneath", "next to": "next to"}
PLACES = _SIDES | {theirs: own for own, theirs in _SIDES.items()}  # And the object's place then.
NEXT_TO_SHARE = 0.4  # It holds of most pairs, and people seldom say it.
RIDE = "ride"  # Still pictures say this where others would say who is above, and who beneath.
SAME_PATH = {"past": "pass", "toward": "approach"}  # The LSTM learns these from different rules.
HEADINGS = {"toward": 1, "away": -1}
NEAR_SIZES = 3
SMOOTHING_REACH_S, LEAST_S, MAX_GAP_S = 0.5, 0.5, 1.0


class LstmReasoner(Reasoner):
    """The paper's model: nearest language vectors, and an LSTM for dynamic relations."""

    weight_beside_others = 0.02  # `benchmarks/vidvrd.py --weights` chooses it.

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
        # The rules name the predicates to look for, the labels that they are for, and the gaits.
        by_name: dict[str, list[Goal]] = defaultdict(list)
        for goal in goals:
            if not goal.zoned and goal.rows.any():
                by_name[goal.predicate].append(goal)
        known = {*model.predicates, *model.dynamic_predicates}
        parts = {name: _parts(own[0], known, pairs) for name, own in by_name.items()}
        dynamic = _dynamic(model, samples, embeddings)
        for path in dynamic.keys() & PATHS:
            dynamic[path] = (dynamic[path] * _own_doing(path, facts)).clip(0, 1)
        static = {part for _, part in parts.values() if part in model.predicates}
        scores = _static(model, samples, embeddings, static) | dynamic
        least, gap = pairs.clock.steps(LEAST_S), pairs.clock.steps(MAX_GAP_S)
        for name, (gait, part) in parts.items():
            if part in scores:
                fits = np.any([goal.rows for goal in by_name[name]], axis=0)[pairs.row]
                own, source = scores[part] * gait * fits, "lstm" if part in dynamic else "embedding"
                spans = find_intervals(own, pairs, np.minimum(least, pairs.lengths), gap)
                steps = [(f"learned.{part}", spans)]
                yield by_name[name][0], Matches(source, spans, spans.scores, steps)


def _parts(goal: Goal, known: Collection[str], pairs: Pairs) -> tuple[Array | float, str]:
    """A gait's scores, which motion gives, and the part that the model has learned.

    Still pictures teach `left of`, but not `walk left of`.
    """
    if goal.predicate == "sit above" and RIDE in known:
        return 1.0, RIDE
    verb, _, rest = goal.predicate.partition(" ")
    if goal.predicate in (*PLACES, *PATHS):  # They are said alone only of what has no gait.
        verb, rest = "passive", goal.predicate
    if rest in known and (gait := goal.of_subject(verb)) is not None:
        return pairs.averaged(gait, SMOOTHING_REACH_S), rest
    return 1.0, goal.predicate


def _own_doing(path: str, facts: FactStore) -> Array:
    """A factor around 1. A pair's boxes show that they draw near, but not which of them moves."""
    ratio, heading, alignment, distance = map(
        facts.measure, ("speed ratio", "heading", "alignment", "distance")
    )
    moves = 2 * ratio / (1 + ratio) * (1 + HEADINGS.get(path, 0) * heading)
    return moves * (1 - alignment / 2) * 2 / (1 + distance / NEAR_SIZES)


def _static(
    model: EmbeddingModel, samples: Samples, embeddings: Array, wanted: set[str]
) -> dict[str, Array]:
    """A place is read from both sides: whoever is left of another has that one on its right."""
    pairs, names = samples.pairs, sorted(wanted | ({*PLACES, RIDE} & {*model.predicates}))
    sampled = model.scores(embeddings, names) if names else np.zeros((0, 0))
    steps = np.arange(len(pairs))
    scores = {
        name: pairs.averaged(np.interp(steps, samples.positions, own), SMOOTHING_REACH_S).clip(0)
        for name, own in zip(names, sampled.T, strict=True)
    }
    scores |= {
        own: np.sqrt(scores[own] * pairs.swapped(scores[theirs]))
        for own, theirs in PLACES.items()
        if {own, theirs} <= scores.keys()
    }
    if "next to" in scores:
        scores["next to"] *= NEXT_TO_SHARE
    if {RIDE, "beneath"} <= scores.keys():
        scores["beneath"] = np.maximum(scores["beneath"], pairs.swapped(scores[RIDE]))
    return scores


def _dynamic(model: EmbeddingModel, samples: Samples, embeddings: Array) -> dict[str, Array]:
    """Each window scores how far it reaches toward each predicate."""
    starts, ends, chosen = windows(samples)
    if not len(starts):
        return {}
    batches = np.array_split(chosen, len(chosen) // 2048 + 1)
    read = np.concatenate([model.read_sequences(embeddings[some]) for some in batches])
    reach = read @ model.dynamic_targets(model.dynamic_predicates).T
    if not model.card.distinct_targets:  # They nearly coincide, so only the nearest counts.
        reach *= reach == reach.max(axis=1, keepdims=True)
    reached = dict(zip(model.dynamic_predicates, reach.clip(0, 1).T, strict=True))
    scores = {
        name: Intervals(starts, ends, own).painted(samples.pairs) for name, own in reached.items()
    }
    return scores | {
        path: (scores[path] + scores[verb]) / 2
        for path, verb in SAME_PATH.items()
        if {path, verb} <= scores.keys()
    }
