"""Runs a detector on labelled pictures or frames, and scores it."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from i2vcli.backends import Detector
from i2vcli.config import checked
from i2vcli.datasets.classes import naming, read_label_map
from i2vcli.errors import I2VError
from i2vcli.evaluation.detection import Scored, detection_scores, true_count
from i2vcli.evaluation.detection_truth import Sampling, TruePicture, true_pictures
from i2vcli.pipeline.detectors import build_detector
from i2vcli.pipeline.settings import InferSettings

LEAST_SCORE = 0.01  # AP counts the whole ranking, doubtful finds included.


def score_detector(
    detector: Detector, pictures: Iterable[TruePicture], label_map: dict[str, str]
) -> dict[str, dict[str, float]]:
    """Over the classes that the detector knows and the truth labels."""
    names, scored, labelled = list(detector.labels), [], set[str]()
    class_of = naming(names, label_map)
    for picture in pictures:
        labelled.update(picture.labels)
        classes = np.array(
            [names.index(n) if n else -1 for n in map(class_of, picture.labels)], int
        )
        known, found = classes >= 0, detector.detect(picture.frame)
        scored.append(Scored(picture.boxes[known], classes[known], picture.ignored[known], found))
    if not any(true_count(scored, label) for label in range(len(names))):
        raise I2VError(
            f'the detector and the truth share no class: "{names[0]}" against '
            f'"{min(labelled, default="")}". Line them up with --label-map.'
        )
    return detection_scores(scored, names)


def evaluate_detection(
    detector: str | Path,
    truth: str | Path,
    *,
    pictures: str | Path | None = None,
    label_map: str | Path | None = None,
    **flags: object,
) -> dict[str, dict[str, float]]:
    """`detector` may be "default". `flags` are every, start, end, classes, preset and device."""
    settings = checked(InferSettings, {k: value for k, value in flags.items() if value is not None})
    if not Path(truth).exists():
        raise I2VError(f"{truth}: no such file or folder. Check the path.")
    names = read_label_map(Path(label_map) if label_map else None)
    source = None if str(detector) == "default" else str(detector)
    built = build_detector(
        source, settings.classes, settings.device, preset=settings.preset, min_score=LEAST_SCORE
    )
    sampling = Sampling(settings.every or 1, settings.start, settings.end or math.inf)
    media = Path(pictures) if pictures else None
    return score_detector(built, true_pictures(Path(truth), media, sampling), names)
