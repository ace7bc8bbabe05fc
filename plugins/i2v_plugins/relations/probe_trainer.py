"""Trains a probe: logistic regression for each action, on views of the labelled pictures."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from i2v_plugins.facts.actions.probe import FILE, LearnedAction, ProbeFile
from i2v_plugins.relations.job import SggJob
from i2vcli.backends import (
    EACH_OTHER,
    Array,
    Frame,
    ImageTextEmbedder,
    Report,
    progress,
    sigmoid,
    view_around,
    write_text,
)
from i2vcli.boxes import covered, sides, union
from i2vcli.datasets.pixels import pixels_of
from i2vcli.facts.views import shows
from i2vcli.graph.model import VideoInfo
from i2vcli.pictures import CheckedPicture
from i2vcli.pipeline.pixels import build_embedder
from i2vcli.training.runs import store_config, store_report
from i2vcli.vocabulary import own_label

log = logging.getLogger("i2v")
VIEWS = 280  # Views are varied until there are about this many. Each takes a tenth of a second.
MOST_VARIANTS, JITTER = 8, 0.08
MOST_IDLE = 3  # Objects in one picture that show what an action is not.
ORDINARY, ORDINARY_WEIGHT = 200, 0.1  # Drawn embeddings that stand for all other pictures.
PENALTY = 2e-5  # Less fits the pictures more closely, and carries over to others less.
FOLDS = 4
Name = tuple[str, str, str | None]  # Who, does what, to what.


@dataclass
class _Example:
    picture: int
    view: Array
    names: frozenset[Name]


def _name(picture: CheckedPicture, subject: int, verb: str, other: int) -> Name:
    who, thing = own_label(picture.labels[subject]), own_label(picture.labels[other])
    is_mutual = who == thing and (other, verb, subject) in picture.relations
    return who, verb, None if subject == other else EACH_OTHER if is_mutual else thing


def _examples(number: int, picture: CheckedPicture, actors: set[str]) -> Iterator[_Example]:
    """Views as `infer` takes them: of each who acts, alone and with the other; and of the idle."""
    width, height = picture.size
    still = VideoInfo(width=width, height=height, fps=1, frames=1, analysed=(0, 1))
    boxes, related = picture.boxes, {at for s, _, o in picture.relations for at in (s, o)}
    idle = [
        n
        for n, label in enumerate(picture.labels)
        if n not in related and own_label(label) in actors
    ]
    wanted = [(s, s) for s, _, _ in picture.relations] + [(s, o) for s, _, o in picture.relations]
    views = {}
    for one, other in wanted + [(one, one) for one in idle[:MOST_IDLE]]:
        view = view_around(union(boxes[one], boxes[other]), still)
        if shows(view, boxes[one], still):
            views[tuple(view)] = view
    for view in views.values():
        held = (r for r in picture.relations if shows(view, boxes[r[0]], still))
        yield _Example(number, view, frozenset(_name(picture, *relation) for relation in held))
    # Its surroundings, or else the place itself would be learned as the action.
    for view in list(views.values())[:1]:
        free = np.array([width, height]) - sides(view)
        corners = np.array(
            [np.r_[at, at + sides(view)] for at in free * [[0, 0], [1, 0], [0, 1], [1, 1]]]
        )
        shown = covered(boxes[None, sorted(related)], corners[:, None]).max(axis=1, initial=0)
        if shown.min() < 0.3:
            yield _Example(number, corners[shown.argmin()], frozenset())


def _embedded(
    job: SggJob, examples: list[_Example], embedder: ImageTextEmbedder, variants: int
) -> Array:
    """(examples, variants, D). A variant is shifted a little, and every second one is mirrored."""
    random, vectors = np.random.default_rng(job.settings.seed), list[list[Array]]()
    with progress("Looking at the pictures", len(examples)) as done:
        for example in examples:
            pixels, own = pixels_of(job.pictures[example.picture]), []
            for variant in range(variants):
                jitter = random.uniform(-JITTER, JITTER, 4) * np.tile(sides(example.view), 2)
                x1, y1, x2, y2 = (example.view + jitter * bool(variant)).clip(0).astype(int)
                crop = pixels[y1 : y2 + 1, x1 : x2 + 1][:, :: -1 if variant % 2 else 1]
                frame = Frame.of(np.ascontiguousarray(crop))
                own.append(embedder.embed(frame, np.array([[0, 0, *frame.size]]))[0])
            vectors.append(own)
            done(len(vectors))
    return np.array(vectors)


def fit_layer(vectors: Array, holds: Array, weights: Array) -> tuple[Array, float]:
    """Logistic regression by Newton's method. Both classes weigh the same."""
    weights = weights / np.where(holds, weights[holds].sum(), weights[~holds].sum()) / 2
    mean = weights @ vectors
    inputs = np.c_[vectors - mean, np.ones(len(vectors))]
    layer = np.zeros(inputs.shape[1])
    for _ in range(8):
        chances = sigmoid(inputs @ layer)
        slope = inputs.T @ (weights * (chances - holds)) + PENALTY * layer
        curvature = (inputs.T * (weights * chances * (1 - chances))) @ inputs
        layer -= np.linalg.solve(curvature + PENALTY * np.eye(len(layer)), slope)
    return layer[:-1], float(layer[-1] - layer[:-1] @ mean)


def _fit(vectors: Array, holds: Array, ordinary: Array) -> tuple[Array, Array]:
    """Weights (A, D) and biases (A,), from vectors (N, variants, D) and holds (N, A)."""
    own = vectors.reshape(-1, vectors.shape[-1])
    holds = np.pad(np.repeat(holds, vectors.shape[1], axis=0), ((0, len(ordinary)), (0, 0)))
    weights = np.r_[
        np.full(len(own), 1 / len(own)), np.full(len(ordinary), ORDINARY_WEIGHT / ORDINARY)
    ]
    layers = [fit_layer(np.vstack([own, ordinary]), column, weights) for column in holds.T]
    return np.array([w for w, _ in layers]), np.array([bias for _, bias in layers])


def train_probe(job: SggJob) -> Report:
    settings, pictures = job.settings, job.pictures
    actors = {own_label(one.labels[subject]) for one in pictures for subject, _, _ in one.relations}
    examples = [e for n, one in enumerate(pictures) if one.path for e in _examples(n, one, actors)]
    names = sorted({name for example in examples for name in example.names}, key=str)
    log.info(f"{len(pictures):,} pictures, {len(names)} actions to learn.")
    job.faults.report()
    embedder = build_embedder(settings.embedder, device=settings.device)
    vectors = _embedded(job, examples, embedder, np.clip(VIEWS // len(examples), 1, MOST_VARIANTS))
    holds = np.array([[name in example.names for name in names] for example in examples])
    mean, *deviations = embedder.ordinary()
    draws = np.random.default_rng(settings.seed).normal(size=(ORDINARY, len(deviations)))
    ordinary = mean + draws @ deviations
    fold, right = np.array([example.picture % FOLDS for example in examples]), list[bool]()
    for held_out in (fold == number for number in range(FOLDS if len(names) > 1 else 0)):
        if holds[~held_out].any(axis=0).all():
            weights, biases = _fit(vectors[~held_out], holds[~held_out], ordinary)
            asked = held_out & holds.any(axis=1)
            guesses = (vectors[asked, 0] @ weights.T + biases).argmax(axis=1)
            right += holds[asked, guesses].tolist()
    actions = [
        LearnedAction(who=who, verb=verb, thing=thing, weights=own.round(4).tolist(), bias=bias)
        for (who, verb, thing), own, bias in zip(
            names, *_fit(vectors, holds, ordinary), strict=True
        )
    ]
    store_config(settings, job.folder)
    stored = ProbeFile(embedder=embedder.key, actions=actions)
    write_text(job.folder / "model" / FILE, stored.model_dump_json() + "\n")
    report = {
        "faults": dict(job.faults),
        "held-out relations": len(right),
        "held-out accuracy": round(100 * sum(right) / max(len(right), 1), 2),
    }
    store_report(report, job.folder)
    return report
