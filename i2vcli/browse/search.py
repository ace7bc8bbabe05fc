"""Ranks objects and moments by how well they fit a phrase, from the embeddings beside graphs."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from i2vcli.boxes import Array, areas
from i2vcli.browse.query import graph_files
from i2vcli.errors import I2VError, UsageError
from i2vcli.graph.embeddings import NO_OBJECT, Embeddings, embeddings_file, read_embeddings
from i2vcli.graph.outline import read_outline
from i2vcli.pipeline.pixels import build_embedder
from i2vcli.vectors import sigmoid

log = logging.getLogger("i2v")
CHUNK = 512  # Rows that are turned into floats at once: they stay in the processor's cache.
NEIGHBOURS = 0.25  # The share that the views before and after have in a view's score.
SURROUNDINGS, AROUND_S = 0.4, 5.0  # The same for all views that near in time.
SAME_MOMENT = 2.0  # A neighbour within this many logits of the best view is part of its moment.
LEAD, SHARPNESS = 2.0, 0.4  # From logits over a view's usual fit to a score.


class Match(NamedTuple):
    video: str
    object: int | None  # None for a whole scene.
    seconds: tuple[float, float]
    score: float
    label: str | None
    graph: Path

    @property
    def name(self) -> str:
        return "scene" if self.object is None else f"{self.label} {self.object}"


class _Moment(NamedTuple):
    logit: float
    object: int
    seconds: tuple[float, float]


def search(graphs: Iterable[str | Path], text: str, top: int = 10) -> list[Match]:
    """Best first. An object, or a scene, is listed once for each stretch of time that fits."""
    if not text.strip() or top < 1:
        raise UsageError('give words to look for, such as "a red car", and a --top of 1 or more.')
    files = graph_files(graphs)
    usable = {name: file for name, file in files.items() if embeddings_file(file).is_file()}
    if lacking := sorted(files.keys() - usable.keys()):
        fault = f"{files[lacking[0]]}: has no embeddings beside it"
        fix = "Make graphs with pixels: `i2v infer VIDEO`, without --no-pixels or --preset fast."
        if not usable:
            raise I2VError(f"{fault}. {fix}")
        log.warning(f"{fault}; {len(lacking):,} of {len(files):,} graphs are left out. {fix}")

    @cache
    def phrase_for(model: str) -> Array:
        embedder = build_embedder(model)
        return embedder.scale * embedder.embed_text([text])[0]

    def moments(file: Path) -> list[_Moment]:
        stored = read_embeddings(embeddings_file(file))
        return list(_best_moments(stored, _logits(stored, phrase_for(stored.model)), top))

    first, *others = usable.values()
    with ThreadPoolExecutor() as pool:  # After the first, which loads the model.
        by_name = zip(usable, [moments(first), *pool.map(moments, others)], strict=True)
    ranked = sorted(((one, name) for name, own in by_name for one in own), reverse=True)
    labels = cache(lambda file: {one.id: one.label for one in read_outline(file).objects})
    return [
        Match(
            name,
            None if one.object == NO_OBJECT else one.object,
            one.seconds,
            round(float(sigmoid(np.array(SHARPNESS * (one.logit - LEAD)))), 3),
            labels(files[name]).get(one.object),
            files[name],
        )
        for one, name in ranked[:top]
    ]


def _logits(stored: Embeddings, phrase: Array) -> Array:
    """How much better the phrase fits each view than phrases at large do."""
    if stored.vectors.shape[1] != len(phrase):
        raise I2VError(f"some embeddings do not fit {stored.model}. Make their graph again.")
    logits = np.empty(len(stored.vectors), np.float32)
    for start in range(0, len(logits), CHUNK):
        chunk = stored.vectors[start : start + CHUNK].astype(np.float32)
        logits[start : start + CHUNK] = chunk @ phrase / np.vecdot(chunk, chunk) ** 0.5
    logits -= stored.usual_fit
    return logits + SURROUNDINGS * (_around(stored, logits) - logits)


def _around(stored: Embeddings, logits: Array) -> Array:
    """The mean of all views near each in time. A larger view counts for more."""
    middles = stored.seconds.mean(axis=1)
    order = np.argsort(middles)
    sizes = areas(stored.regions[order, 1:].astype(float)) + 1
    first, end = np.searchsorted(middles[order], middles + np.array([[-AROUND_S], [AROUND_S]]))
    totals = np.cumsum(np.pad([sizes * logits[order], sizes], ((0, 0), (1, 0))), axis=1)
    return np.divide(*(totals[:, end] - totals[:, first]))


def _best_moments(stored: Embeddings, logits: Array, top: int) -> Iterator[_Moment]:
    order = np.lexsort((stored.seconds[:, 0], stored.objects))
    logits, objects, seconds = logits[order], stored.objects[order], stored.seconds[order]
    follows = (np.diff(objects) == 0) & (seconds[1:, 0] <= seconds[:-1, 1] + 0.1)
    change = NEIGHBOURS * follows * np.diff(logits)
    logits = logits + np.append(change, 0) - np.append(0, change)
    is_taken = np.zeros(len(logits), bool)
    for _ in range(top):
        if is_taken.all():
            return
        best = first = last = int(np.where(is_taken, -np.inf, logits).argmax())
        fits = ~is_taken & (logits >= logits[best] - SAME_MOMENT)
        while first > 0 and follows[first - 1] and fits[first - 1]:
            first -= 1
        while last < len(follows) and follows[last] and fits[last + 1]:
            last += 1
        is_taken[first : last + 1] = True
        span = float(seconds[first, 0]), float(seconds[last, 1])
        yield _Moment(float(logits[best]), int(objects[best]), span)
