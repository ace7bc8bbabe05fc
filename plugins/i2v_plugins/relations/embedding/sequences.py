"""Training examples for the LSTM, with no video label in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2v_plugins.relations.embedding.card import PATHS
from i2v_plugins.relations.embedding.facts import PREFIX
from i2v_plugins.relations.embedding.model import EmbeddingModel
from i2v_plugins.relations.embedding.samples import Samples
from i2v_plugins.relations.embedding.windows import SEQUENCE_LENGTH, windows
from i2vcli.boxes import Array
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs, pair_batches
from i2vcli.facts.timelines import means
from i2vcli.graph.model import SceneGraph
from i2vcli.rcb.base import CompiledRule, RuleBase
from i2vcli.rcb.matching import Matcher
from i2vcli.video.crops import Crops
from i2vcli.video.provenance import frame_reader

# A frame shows a static relation if the model's calibrated score for it reaches this.
PREDICTED = 0.5
MIN_INSTANCES = 3
# The paper trains on rules alone, and so finds a dynamic relation in every pair. This share of
# each batch is of pairs in which nothing changes, pulled to the zero vector.
UNEVENTFUL_SHARE = 0.3
# A simulated window shows a predicate if the rules give it this score, on average.
SIMULATED_SCORE = 0.08


@dataclass
class SequenceSampler:
    predicates: list[str]
    # Gives sequences (N, SEQUENCE_LENGTH, D), and their predicates' indices; -1 for none.
    draw: Callable[[np.random.Generator, int], tuple[Array, Array]]
    skipped: dict[str, str]  # Why, by the rule's name.


def _embedded(model: EmbeddingModel, objects: Objects) -> Iterator[tuple[Pairs, Samples, Array]]:
    batches = [
        Samples(pairs, np.ones(len(pairs.lengths), bool))
        for pairs in (pair_batches(objects) if len(objects) else ())
    ]
    crops = Crops(frame_reader(objects.video))
    crops.fetch(request for samples in batches for request in model.crops(samples))
    for samples in batches:
        yield samples.pairs, samples, model.embed(samples, crops)


def _dynamic_rules(base: RuleBase) -> list[CompiledRule]:
    return [
        e for e in base.shown(all_relations=True) if e.rule.sequence and e.on_pairs and not e.zoned
    ]


def _taught_part(predicate: str, base: RuleBase) -> str:
    """`past` for `walk past`. The boxes of a pair show the path, and motion gives the gait."""
    verb, _, rest = predicate.partition(" ")
    return rest if rest in PATHS and base.rules_for(verb) else predicate


def sampled_sequences(
    model: EmbeddingModel, base: RuleBase, footage: Sequence[SceneGraph]
) -> SequenceSampler:
    """The paper's way: for each step of a rule, any frame in which that relation is predicted."""
    seen = [part for graph in footage for part in _embedded(model, Objects(graph))]
    if not seen:
        return SequenceSampler(
            [],
            lambda *_: (np.zeros(0), np.zeros(0)),
            {"every rule": "no two objects are in view together"},
        )
    embeddings = np.concatenate([embedded for _, _, embedded in seen])
    labels, which = np.unique(
        np.concatenate([samples.labels for _, samples, _ in seen]), return_inverse=True
    )
    which = which.reshape(-1, 2)
    predicted = dict(
        zip(
            model.predicates,
            (model.scores(embeddings, model.predicates) >= PREDICTED).T,
            strict=True,
        )
    )
    rules, skipped = [], {}
    for entry in _dynamic_rules(base):
        rule = entry.rule
        steps = [(step.fact or "").removeprefix(PREFIX) for step in rule.sequence]
        subjects, objects = (
            np.array([base.accepts(w, label) for label in labels])
            for w in (rule.subject, rule.object)
        )
        fits = subjects[which[:, 0]] & objects[which[:, 1]]
        if len(steps) < 2 or not all(steps) or len(steps) > SEQUENCE_LENGTH:
            skipped[entry.name] = f"not a plain sequence of 2 to {SEQUENCE_LENGTH} static relations"
        elif unknown := [step for step in steps if step not in predicted]:
            skipped[entry.name] = f'the static model has no "{unknown[0]}"'
        elif rare := [step for step in steps if (predicted[step] & fits).sum() < MIN_INSTANCES]:
            skipped[entry.name] = f'"{rare[0]}" is not predicted in the footage'
        else:
            pools = [np.flatnonzero(predicted[step] & fits) for step in steps]
            rules.append((_taught_part(rule.infer, base), pools))
    predicates = sorted({name for name, _ in rules})

    def draw(random: np.random.Generator, count: int) -> tuple[Array, Array]:
        chosen, targets = np.zeros((count, SEQUENCE_LENGTH), int), np.full(count, -1)
        for row in range(count):
            name, pools = rules[random.integers(len(rules))]
            if random.random() < UNEVENTFUL_SHARE:
                pools = [pools[random.integers(len(pools))]] * len(pools)
            else:
                targets[row] = predicates.index(name)
            instances = np.array([pool[random.integers(len(pool))] for pool in pools])
            chosen[row] = instances[np.arange(SEQUENCE_LENGTH) * len(pools) // SEQUENCE_LENGTH]
        return embeddings[chosen], targets

    return SequenceSampler(predicates, draw, skipped)


def simulated_sequences(
    model: EmbeddingModel, base: RuleBase, scenes: SceneGraph
) -> SequenceSampler:
    """Made-up trajectories, with what the rule matcher says of each window."""
    objects, entries = Objects(scenes, from_footage=False), _dynamic_rules(base)
    taught = {entry: _taught_part(entry.rule.infer, base) for entry in entries}
    names = sorted(set(taught.values()))
    solo, sequences, scores = Matcher.of(base, objects, with_models=False), [], []
    for pairs, samples, embeddings in _embedded(model, objects):
        starts, ends, chosen = windows(samples)
        matcher, said = solo.for_pairs(pairs), np.zeros((len(starts), len(names)))
        for entry in entries:
            if found := matcher.match(entry):
                column = said[:, names.index(taught[entry])]
                np.maximum(column, means(found.spans.painted(pairs), starts, ends), out=column)
        sequences.append(embeddings[chosen].astype(np.float16))
        scores.append(said)
    every, shown = np.concatenate(sequences), np.concatenate(scores) >= SIMULATED_SCORE
    learnable = np.flatnonzero(shown.sum(axis=0) >= 10 * MIN_INSTANCES)
    rows, targets = np.nonzero(shown[:, learnable])
    quiet = np.flatnonzero(~shown.any(axis=1))
    rows, targets = (
        np.concatenate([rows, quiet]),
        np.concatenate([targets, np.full(len(quiet), -1)]),
    )
    predicates = [names[index] for index in learnable]

    def draw(random: np.random.Generator, count: int) -> tuple[Array, Array]:
        picks = random.integers(len(rows), size=count)
        return every[rows[picks]], targets[picks]

    missing = (entry for entry in entries if taught[entry] not in predicates)
    return SequenceSampler(
        predicates, draw, {entry.name: "it seldom fires in simulation" for entry in missing}
    )
