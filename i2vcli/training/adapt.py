"""`adapt`: checks the inputs, then hands them to the detector's plugin."""

import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from i2vcli import backends
from i2vcli.datasets.classes import choose_classes, lined_up, naming, read_label_map
from i2vcli.datasets.footage import Footage
from i2vcli.datasets.labels import check_pictures, read_annotations
from i2vcli.datasets.pixels import pixels_of
from i2vcli.documents import key_name
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.graph.pictures import CheckedPicture, Faults
from i2vcli.pipeline.detectors import build_detector
from i2vcli.training.adapt_settings import AdaptSettings
from i2vcli.training.pseudo_labels import stored, tracked
from i2vcli.training.runs import check_steps, settle_run, store_config, store_report
from i2vcli.training.views import Example

log = logging.getLogger("i2v")
EXAMPLE = "i2v adapt --base sw-faster --source voc --target videos -o run"
NEED_NO_SOURCE = ("self-train",)


@dataclass
class AdaptJob:
    settings: AdaptSettings
    folder: Path
    adapters: list[Any]
    classes: list[str]
    examples: list[Example]
    footage: Footage

    def store_config(self) -> None:
        store_config(self.settings, self.folder)


def adapt(
    output: str | Path | None, config: str | Path | None = None, **flags: Any
) -> dict[str, Any]:
    """Train a detector into the run folder `output`; returns its report. Takes a config's keys."""
    job = prepare_job(output, config, **flags)
    report: dict[str, Any] = backends.backend_class("detectors", "adapted").train(job)
    if report:
        store_report(report, job.folder)
    return report


def prepare_job(
    output: str | Path | None, config: str | Path | None = None, **flags: Any
) -> AdaptJob:
    folder = Path(output or "runs/adapt")
    settings = settle_run(AdaptSettings, "adapt", folder, config, flags)
    needs_source = not set(settings.base) <= set(NEED_NO_SOURCE)
    missing = ["--source"] * (needs_source and not settings.labelled)
    if missing := missing + ["--target"] * (not settings.target):
        raise UsageError(f"adapt needs {' and '.join(missing)}. For example: {EXAMPLE}")
    if settings.teacher and settings.labelled:
        raise UsageError("--teacher takes the place of --source. Give one of them.")
    check_steps(folder, "checkpoint", settings.steps)
    adapters = _adapters(settings)
    footage = settings.footage(with_previous=settings.propagate == "both")
    if settings.labelled:
        classes, examples = _from_pictures(settings, settings.labelled)
    else:  # The teacher's labels take the place of the source, and no other are made.
        adapters, (classes, examples) = [], _from_teacher(settings, folder, footage)
    boxes = sum(int((example.classes >= 0).sum()) for example in examples)
    log.info(
        f"{len(examples):,} labelled pictures with {boxes:,} boxes, {len(footage.frames):,} "
        f"frames of footage. Preset: {settings.preset}. Classes: {', '.join(classes)}."
    )
    return AdaptJob(settings, folder, adapters, classes, examples, footage)


def _adapters(settings: AdaptSettings) -> list[Any]:
    """Each method takes those of `base_options` that it has a field for."""
    options = {key_name(key): value for key, value in settings.base_options.items()}
    kinds = {name: backends.backend_class("adapters", name) for name in settings.base}
    known = {key for kind in kinds.values() for key in kind.Options.model_fields}
    for key in options.keys() - known:
        raise UsageError(f'base_options: unknown key "{key}". {suggest(key, known)}')
    propagates = any(getattr(kind, "propagates", False) for kind in kinds.values())
    if settings.propagate != "none" and not propagates:
        raise UsageError("--propagate needs an adversarial --base, such as sw-faster.")
    return [backends.create("adapters", name, **options) for name in kinds]


def _from_pictures(settings: AdaptSettings, path: Path) -> tuple[list[str], list[Example]]:
    labelled, faults = read_annotations(path), Faults()
    label_map = read_label_map(settings.label_map)
    classes = choose_classes(labelled, settings.classes, label_map)
    labelled = lined_up(labelled, naming(classes, label_map), faults)
    folder = None if settings.intermediate else settings.pictures
    pictures = [picture for picture in check_pictures(labelled, folder, faults) if picture.path]
    faults.report()
    if not any(picture.labels for picture in pictures):
        raise I2VError(f"{path}: holds no usable box. Check the faults that are listed above.")
    return classes, [_example(picture, classes) for picture in pictures]


def _example(picture: CheckedPicture, classes: list[str]) -> Example:
    boxes = np.vstack([picture.boxes, *(box for _, box in picture.ignored)])
    numbers = [classes.index(label) for label in picture.labels] + [-1] * len(picture.ignored)
    fractions = (boxes / (picture.size * 2)).clip(0, 1)
    return Example(partial(pixels_of, picture), fractions, np.array(numbers, np.int64))


def _from_teacher(
    settings: AdaptSettings, folder: Path, footage: Footage
) -> tuple[list[str], list[Example]]:
    def make() -> Any:
        teacher = build_detector(settings.teacher, settings.classes, settings.device)
        labels = tracked(footage, teacher, settings.classes)
        if not (labels.table[:, 1] >= 0).any():
            raise I2VError(
                "the teacher finds nothing in the footage. Try other words for --classes, "
                "or give labelled pictures with --source."
            )
        store_config(settings, folder)
        return labels

    labels = stored(folder / "teacher-labels.json", make)
    frames = enumerate(footage.frames)
    return labels.classes, [Example(frame.pixels, *labels.of(n)) for n, frame in frames]
