"""The checked inputs of a run of `adapt`."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from i2v_plugins.adaptation.batches import Example
from i2v_plugins.adaptation.pseudo_labels import PseudoLabels, stored, tracked
from i2v_plugins.adaptation.settings import NO_TEACHER, AdaptSettings
from i2v_plugins.adaptation.teacher import Teacher
from i2vcli import registry
from i2vcli.backends import Adapter
from i2vcli.boxes import box_scale
from i2vcli.datasets.classes import choose_classes, lined_up, naming, read_label_map
from i2vcli.datasets.footage import Clip, Footage
from i2vcli.datasets.labels import check_pictures, read_annotations
from i2vcli.datasets.pixels import pixels_of
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.pictures import CheckedPicture, Faults
from i2vcli.pipeline.detectors import build_detector
from i2vcli.training.runs import check_steps, settle_run, store_config
from i2vcli.validation import key_name

log = logging.getLogger("i2v")
EXAMPLE = "i2v adapt --base sw-faster --source voc --target videos -o run"
HELD_OUT, LEAST_HELD_S = 0.15, 1.0  # Of the last clip.
TEACHER_LABELS = "teacher-labels.json"


@dataclass
class AdaptJob:
    settings: AdaptSettings
    folder: Path
    adapters: list[Adapter]
    classes: list[str]
    examples: list[Example]
    footage: Footage
    held_out: Clip  # The end of the footage. If there is to be a report, it is not trained on.

    def store_config(self) -> None:
        store_config(self.settings, self.folder)


def prepare_job(folder: Path, config: Path | None, flags: Mapping[str, object]) -> AdaptJob:
    settings = settle_run(AdaptSettings, "adapt", folder, config, flags)
    needs_source = any(registry.plugin_class(Adapter, name).needs_source for name in settings.base)
    lacking = {"--source": needs_source and not settings.labelled, "--target": not settings.target}
    if missing := [flag for flag, lacks in lacking.items() if lacks]:
        raise UsageError(f"adapt needs {' and '.join(missing)}. For example: {EXAMPLE}")
    if settings.teacher == NO_TEACHER and not settings.labelled:
        raise UsageError("with no teacher, adapt needs labelled pictures. Give --source.")
    check_steps(folder, "checkpoint", settings.steps)
    adapters = _adapters(settings)
    *clips, last = settings.clips()
    split_s = last.end_s - min(settings.report_s, HELD_OUT * (last.end_s - last.start_s))
    clips.append(replace(last, end_s=split_s) if last.end_s - split_s >= LEAST_HELD_S else last)
    footage = settings.footage(
        clips, with_previous=settings.propagate == "both", brighten=settings.brighten
    )
    if settings.labelled:
        classes, examples = _from_pictures(settings, settings.labelled)
    else:  # The teacher's labels take the place of the source, and no other are made.
        adapters, (classes, examples) = [], _from_teacher(settings, folder, footage)
    boxes = sum(int((example.classes >= 0).sum()) for example in examples)
    log.info(
        f"{len(examples):,} labelled pictures with {boxes:,} boxes, {len(footage.frames):,} "
        f"frames of footage. Preset: {settings.preset}. Classes: {', '.join(classes)}."
    )
    held_out = last if clips[-1] is last else replace(last, start_s=split_s)
    return AdaptJob(settings, folder, adapters, classes, examples, footage, held_out)


def _adapters(settings: AdaptSettings) -> list[Adapter]:
    """Each method takes those of `base_options` that it has a field for."""
    options = {key_name(key): value for key, value in settings.base_options.items()}
    kinds = {name: registry.plugin_class(Adapter, name) for name in settings.base}
    known = {key for kind in kinds.values() for key in kind.Options.model_fields}
    for key in options.keys() - known:
        raise UsageError(f'base_options: unknown key "{key}". {suggest(key, known)}')
    propagates = any(kind.propagates for kind in kinds.values())
    if settings.propagate != "none" and not propagates:
        raise UsageError("--propagate needs an adversarial --base, such as sw-faster.")
    return [registry.create(Adapter, name, {}, **options) for name in kinds]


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
    fractions = (boxes / box_scale(picture.size)).clip(0, 1)
    return Example(partial(pixels_of, picture), fractions, np.array(numbers, np.int64))


def _from_teacher(
    settings: AdaptSettings, folder: Path, footage: Footage
) -> tuple[list[str], list[Example]]:
    def make() -> PseudoLabels:
        teacher = build_detector(settings.teacher, settings.classes, settings.device)
        labels = tracked(footage, Teacher(teacher), settings.classes)
        if not (labels.table[:, 1] >= 0).any():
            raise I2VError(
                "the teacher finds nothing in the footage. Try other words for --classes, "
                "or give labelled pictures with --source."
            )
        store_config(settings, folder)
        return labels

    labels = stored(folder / TEACHER_LABELS, make)
    frames = enumerate(footage.frames)
    return labels.classes, [Example(frame.pixels, *labels.of(n)) for n, frame in frames]
