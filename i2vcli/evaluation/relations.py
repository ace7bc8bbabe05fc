"""The VidVRD protocol (Shang et al., 2017) for one set of predictions and truth."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.graph.boxes import Array

MIN_VIOU = 0.5
RECALL_AT, PRECISION_AT = (50, 100), (1, 5, 10)
BOOTSTRAP_DRAWS = 2_000

Triplet = tuple[str, str, str]


@dataclass(slots=True)
class Instance:
    triplet: Triplet
    score: float
    start: int
    end: int
    subject: Array  # (end - start, 4)
    object: Array


@dataclass
class Judged:
    """One video. Matching is within a triplet, so it holds for any subset of triplets."""

    truth: list[Triplet]
    predicted: list[Triplet]  # Best first.
    hits: Array

    def only(self, keep: Callable[[Triplet], bool]) -> "Judged":
        kept = [index for index, triplet in enumerate(self.predicted) if keep(triplet)]
        return Judged(
            list(filter(keep, self.truth)), [self.predicted[i] for i in kept], self.hits[kept]
        )


def _volume(low: Array, high: Array) -> float:
    """Of corners (2, frames). The benchmark counts both end pixels; a hidden box counts nothing."""
    widths, heights = np.fmax(high - low + 1, 0)
    return float(widths @ heights)


def volume_iou(first: Array, first_start: int, second: Array, second_start: int) -> float:
    """Summed intersection over the union of two volumes: not a mean of IoUs."""
    start = max(first_start, second_start)
    end = min(first_start + len(first), second_start + len(second))
    mine = first[start - first_start : end - first_start].T
    theirs = second[start - second_start : end - second_start].T
    shared = _volume(np.maximum(mine[:2], theirs[:2]), np.minimum(mine[2:], theirs[2:]))
    union = _volume(first.T[:2], first.T[2:]) + _volume(second.T[:2], second.T[2:]) - shared
    return float(shared / union) if union > 0 else 0.0


def judge(predictions: Sequence[Instance], truth: Sequence[Instance]) -> Judged:
    unmatched = defaultdict(list)
    for true in truth:
        unmatched[true.triplet].append(true)
    ranked = sorted(predictions, key=lambda instance: -instance.score)
    hits = np.zeros(len(ranked), bool)
    for rank, guess in enumerate(ranked):
        best, best_overlap = None, -1.0
        for index, true in enumerate(unmatched.get(guess.triplet, ())):
            if guess.start < true.end and true.start < guess.end:
                overlap = volume_iou(guess.subject, guess.start, true.subject, true.start)
                if overlap >= MIN_VIOU:
                    overlap = min(
                        overlap, volume_iou(guess.object, guess.start, true.object, true.start)
                    )
                if overlap >= MIN_VIOU and overlap > best_overlap:
                    best, best_overlap = index, overlap
        if best is not None:
            hits[rank] = True
            del unmatched[guess.triplet][best]
    return Judged([true.triplet for true in truth], [guess.triplet for guess in ranked], hits)


def average_precision(hits: Array, true_count: int) -> float:
    """All-point AP: each hit counts the best precision at its rank or any later one."""
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][hits].sum() / true_count)


def summarise(videos: Mapping[str, Judged], interval: bool = False) -> dict[str, float] | None:
    """In percent, over the videos that have truth; None if none has."""
    judged = [video for video in videos.values() if video.truth]
    if not judged:
        return None
    true_count = sum(len(video.truth) for video in judged)
    precisions = np.array([average_precision(video.hits, len(video.truth)) for video in judged])
    scores = {"mAP": precisions.mean()}
    for k in RECALL_AT:
        scores[f"R@{k}"] = sum(video.hits[:k].sum() for video in judged) / true_count
    tagged = [
        [
            triplet in video.truth
            for triplet in list(dict.fromkeys(video.predicted))[: max(PRECISION_AT)]
        ]
        for video in judged
    ]
    for k in PRECISION_AT:
        scores[f"P@{k}"] = np.mean([sum(tags[:k]) / max(len(tags[:k]), 1) for tags in tagged])
    if interval:  # 95 % of the means of videos drawn again with replacement.
        draws = np.random.default_rng(0).choice(precisions, (BOOTSTRAP_DRAWS, len(judged)))
        scores["mAP low"], scores["mAP high"] = np.percentile(draws.mean(axis=1), [2.5, 97.5])
    percent = {name: 100 * float(value) for name, value in scores.items()}
    return percent | {"videos": len(judged), "relations": true_count}
