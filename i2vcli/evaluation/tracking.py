"""HOTA (Luiten et al.), IDF1 (Ristani et al.) and MOTA, by the MOTChallenge protocol."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array, best_pairs, iou
from i2vcli.tracks.mot import MotRows

ALPHAS = np.arange(1, 20) / 20
_EPSILON = float(np.finfo(float).eps)
# People who do not count, but whom a tracker is not blamed for finding.
DISTRACTORS = ("person on vehicle", "static person", "distractor", "reflection")
MOT20_DISTRACTORS = (*DISTRACTORS, "non motorized vehicle", "non mot vehicle")


@dataclass
class TrackingCounts:
    """Sums, so that sequences pool by addition."""

    true_boxes: int
    predicted_boxes: int
    hits: Array  # For each IoU threshold in ALPHAS.
    association: Array  # The sum of the hits' association scores.
    identity_hits: int
    clear_hits: int
    switches: int


def _frames(
    truth: MotRows, predicted: MotRows, distractors: Sequence[str]
) -> Iterable[tuple[Array, Array, Array]]:
    """For each frame: the true ids that count, the predicted ids that count, and their IoUs."""
    numbers = np.union1d(truth.frames, predicted.frames)

    def split(rows: MotRows) -> list[Array]:
        order = np.argsort(rows.frames, kind="stable")
        return np.split(order, np.searchsorted(rows.frames[order], numbers[1:]))

    true_ids = np.unique(truth.ids, return_inverse=True)[1]
    predicted_ids = np.unique(predicted.ids, return_inverse=True)[1]
    is_distractor = np.isin(truth.labels, distractors)
    for true, guessed in zip(split(truth), split(predicted), strict=True):
        overlap = iou(truth.boxes[true, None], predicted.boxes[guessed])
        rows, columns = best_pairs(overlap * (overlap >= 0.5 - _EPSILON))
        kept = np.ones(len(guessed), bool)
        kept[columns[is_distractor[true[rows]]]] = False
        counts = (truth.flags[true] != 0) & ~is_distractor[true]
        yield true_ids[true[counts]], predicted_ids[guessed[kept]], overlap[counts][:, kept]


def count_tracking(
    truth: MotRows, predicted: MotRows, distractors: Sequence[str] = DISTRACTORS
) -> TrackingCounts:
    frames = list(_frames(truth, predicted, distractors))
    shape = (len(set(truth.ids)), len(set(predicted.ids)))
    true_lengths, lengths = np.zeros((shape[0], 1)), np.zeros(shape[1])
    soft_matches, overlaps = np.zeros(shape), np.zeros(shape)
    for true, guessed, overlap in frames:
        rivals = overlap.sum(axis=0) + overlap.sum(axis=1, keepdims=True) - overlap
        soft_matches[np.ix_(true, guessed)] += overlap / np.maximum(rivals, _EPSILON)
        overlaps[np.ix_(true, guessed)] += overlap >= 0.5
        true_lengths[true] += 1
        lengths[guessed] += 1
    alignment = soft_matches / np.maximum(true_lengths + lengths - soft_matches, 1e-9)
    pairs = [np.zeros((0, 3))]
    for true, guessed, overlap in frames:
        rows, columns = best_pairs(alignment[np.ix_(true, guessed)] * overlap)
        pairs.append(np.column_stack([true[rows], guessed[columns], overlap[rows, columns]]))
    matched = np.concatenate(pairs)
    hits, association = np.zeros(len(ALPHAS)), np.zeros(len(ALPHAS))
    for index, alpha in enumerate(ALPHAS):
        close = matched[matched[:, 2] >= alpha - _EPSILON, :2].astype(int)
        ids, shared = np.unique(close, axis=0, return_counts=True)
        union = true_lengths[ids[:, 0], 0] + lengths[ids[:, 1]] - shared
        hits[index], association[index] = shared.sum(), (shared**2 / union).sum()
    return TrackingCounts(
        int(true_lengths.sum()),
        int(lengths.sum()),
        hits,
        association,
        int(overlaps[best_pairs(overlaps)].sum()),
        *_clear(frames, shape[0]),
    )


def _clear(frames: list[tuple[Array, Array, Array]], true_tracks: int) -> tuple[int, int]:
    """Hits and identity switches, where a match of the last frame is kept if it can be."""
    last_ever, last_frame = np.full(true_tracks, -1), np.full(true_tracks, -1)
    hits = switches = 0
    for true, guessed, overlap in frames:
        if overlap.size:
            gain = overlap + 1000 * (last_frame[true, None] == guessed)
            rows, columns = best_pairs(gain * (overlap >= 0.5 - _EPSILON))
            before = last_ever[true[rows]]
            switches += int(((before >= 0) & (before != guessed[columns])).sum())
            hits += len(rows)
            last_frame[:] = -1
            last_ever[true[rows]] = last_frame[true[rows]] = guessed[columns]
    return hits, switches


def tracking_scores(sequences: list[TrackingCounts]) -> dict[str, float]:
    """In percent, pooled over the sequences, but for the count of switches."""
    columns = zip(*(vars(one).values() for one in sequences), strict=True)
    total = TrackingCounts(*(np.sum(column, axis=0) for column in columns))
    boxes = total.true_boxes + total.predicted_boxes
    detection = total.hits / np.maximum(boxes - total.hits, 1)
    association = total.association / np.maximum(total.hits, 1)
    errors = boxes - 2 * total.clear_hits + total.switches
    return {
        "HOTA": 100 * float(np.sqrt(detection * association).mean()),
        "DetA": 100 * float(detection.mean()),
        "AssA": 100 * float(association.mean()),
        "IDF1": float(100 * 2 * total.identity_hits / max(boxes, 1)),
        "MOTA": 100 * float(1 - errors / max(total.true_boxes, 1)),
        "recall": 100 * float(total.clear_hits / max(total.true_boxes, 1)),
        "switches": int(total.switches),
    }
