"""The VidVRD protocol (Shang et al., 2017) for one set of predictions and truth."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from i2vcli.boxes import Array

MIN_VIOU = 0.5
RECALL_AT, PRECISION_AT = (50, 100), (1, 5, 10)
BOOTSTRAP_DRAWS = 2_000

Triplet = tuple[str, str, str]


@dataclass
class Instance:
    triplet: Triplet
    score: float
    start: int
    end: int
    subject: Array  # (end - start, 4)
    object: Array

    @cached_property
    def volumes(self) -> list[float]:
        return [_volume(boxes.T[:2], boxes.T[2:]) for boxes in (self.subject, self.object)]


@dataclass
class Matched:
    """One video. Matching is within a triplet, so it holds for any subset of triplets."""

    truth: list[Triplet]
    predicted: list[Triplet]  # Best first.
    hits: Array

    def only(self, keep: Callable[[Triplet], bool]) -> Matched:
        kept = [index for index, triplet in enumerate(self.predicted) if keep(triplet)]
        return Matched(
            list(filter(keep, self.truth)), [self.predicted[i] for i in kept], self.hits[kept]
        )


def _volume(low: Array, high: Array) -> float:
    """Of corners (2, frames). The benchmark counts both end pixels; a hidden box counts nothing."""
    widths, heights = np.fmax(np.subtract(high, low, order="C") + 1, 0)
    return float(widths @ heights)


def volume_iou(first: Instance, second: Instance) -> float:
    """Summed intersection over union, the lesser of both roles'; it may be 0 under the bar."""
    start, end, least = max(first.start, second.start), min(first.end, second.end), 1.0
    for role, own, other in zip(("subject", "object"), first.volumes, second.volumes, strict=True):
        if (
            start >= end
            or least < MIN_VIOU
            or not min(own, other) >= MIN_VIOU * max(own, other) > 0
        ):
            return 0.0
        mine, theirs = (
            getattr(one, role)[start - one.start : end - one.start].T for one in (first, second)
        )
        low = np.maximum(mine[:2], theirs[:2], order="C")  # Frames innermost: far faster.
        shared = _volume(low, np.minimum(mine[2:], theirs[2:], order="C"))
        least = min(least, shared / (own + other - shared))
    return least


def match_video(predictions: Sequence[Instance], truth: Sequence[Instance]) -> Matched:
    unmatched = defaultdict(list)
    for true in truth:
        unmatched[true.triplet].append(true)
    ranked = sorted(predictions, key=lambda instance: -instance.score)
    hits = np.zeros(len(ranked), bool)
    for rank, guess in enumerate(ranked):
        best, best_overlap = None, -1.0
        for index, true in enumerate(unmatched.get(guess.triplet, ())):
            overlap = volume_iou(guess, true)
            if overlap >= MIN_VIOU and overlap > best_overlap:
                best, best_overlap = index, overlap
        if best is not None:
            hits[rank] = True
            del unmatched[guess.triplet][best]
    return Matched([true.triplet for true in truth], [guess.triplet for guess in ranked], hits)


def average_precision(hits: Array, true_count: int) -> float:
    """All-point AP: each hit counts the best precision at its rank or any later one."""
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][hits].sum() / true_count)


def summarise(videos: Mapping[str, Matched], interval: bool = False) -> dict[str, float] | None:
    """In percent, over the videos that have truth; None if none has."""
    matched = [video for video in videos.values() if video.truth]
    if not matched:
        return None
    true_count = sum(len(video.truth) for video in matched)
    precisions = np.array([average_precision(video.hits, len(video.truth)) for video in matched])
    scores = {"mAP": float(precisions.mean())}
    for k in RECALL_AT:
        scores[f"R@{k}"] = sum(video.hits[:k].sum() for video in matched) / true_count
    tagged = [
        [
            triplet in video.truth
            for triplet in list(dict.fromkeys(video.predicted))[: max(PRECISION_AT)]
        ]
        for video in matched
    ]
    for k in PRECISION_AT:
        scores[f"P@{k}"] = np.mean([sum(tags[:k]) / max(len(tags[:k]), 1) for tags in tagged])
    if interval:  # 95 % of the means of videos drawn again with replacement.
        draws = np.random.default_rng(0).choice(precisions, (BOOTSTRAP_DRAWS, len(matched)))
        scores["mAP low"], scores["mAP high"] = np.percentile(draws.mean(axis=1), [2.5, 97.5])
    percent = {name: 100 * float(value) for name, value in scores.items()}
    return percent | {"videos": len(matched), "relations": true_count}
