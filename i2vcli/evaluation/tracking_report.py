"""Scores tracks from files."""

from pathlib import Path

import numpy as np

from i2vcli.errors import I2VError
from i2vcli.evaluation.relation_report import paired
from i2vcli.evaluation.tracking import (
    DISTRACTORS,
    MOT20_DISTRACTORS,
    TrackingCounts,
    count_tracking,
    tracking_scores,
)
from i2vcli.graph.model import SceneGraph
from i2vcli.tracks.mot import MotRows, read_mot_rows, rows_of
from i2vcli.tracks.sources import add_once, is_mot, read_tracks, sequence_name, track_files
from i2vcli.vocabulary import own_label

Tracks = MotRows | SceneGraph


def _read(path: Path) -> dict[str, Tracks]:
    """MOT files stay rows, since a graph would drop those that are flagged to be ignored."""
    found: dict[str, Tracks] = {}
    for file in track_files(path):
        add_once(
            found,
            {sequence_name(file): read_mot_rows(file)} if is_mot(file) else read_tracks(file),
            file,
        )
    return found


def count_sequence(
    truth: Tracks, predicted: Tracks, frames: tuple[int, int] | None = None, name: str = ""
) -> TrackingCounts:
    """Scores the classes that the truth labels, in the frames that were analysed."""
    true = rows_of(truth.objects) if isinstance(truth, SceneGraph) else truth
    guessed = predicted
    if isinstance(guessed, SceneGraph):
        frames = frames or guessed.video.analysed
        counted = set(true.labels[true.flags != 0]) - set(DISTRACTORS)
        labelled = set(map(own_label, counted))
        tracks = [track for track in guessed.objects if own_label(track.label) in labelled]
        if guessed.objects and labelled and not tracks:
            raise I2VError(
                f'predictions and truth share no label: "{guessed.objects[0].label}" against '
                f'"{min(counted)}". Name the true classes in labels.txt beside the MOT file.'
            )
        guessed = rows_of(tracks)
    if frames:
        true, guessed = (
            r[(r.frames >= frames[0]) & (r.frames < frames[1])] for r in (true, guessed)
        )
    if not np.any(true.flags):
        raise I2VError("the truth has no boxes in the analysed frames. Check both files.")
    return count_tracking(
        true, guessed, MOT20_DISTRACTORS if "MOT20" in name.upper() else DISTRACTORS
    )


def evaluate_tracking(predictions: str | Path, truth: str | Path) -> dict[str, dict[str, float]]:
    """Scores for each sequence, and pooled under "all"."""
    guessed, true = _read(Path(predictions)), _read(Path(truth))
    if len(guessed) == len(true) == 1:  # A MOT file's name seldom says what it is of.
        guessed = dict(zip(true, guessed.values(), strict=True))
    named = paired(guessed, true)
    counts = {
        name: count_sequence(true[name], named.get(name, rows_of([])), name=name) for name in true
    }
    scores = {name: tracking_scores([one]) for name, one in counts.items()}
    return scores | {"all": tracking_scores(list(counts.values()))}
