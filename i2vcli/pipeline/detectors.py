"""Chooses and builds the detector, and its students."""

import logging
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from i2vcli import registry
from i2vcli.backends import Detector
from i2vcli.cores import cores_shared
from i2vcli.datasets.classes import naming
from i2vcli.errors import UsageError, suggest
from i2vcli.perception.supervision import Student
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.vocabulary import default_labels

log = logging.getLogger("i2v")
DEFAULT_DETECTOR = "facebook/detr-resnet-50"


class Detectors(NamedTuple):
    main: Detector  # The teacher, if there are students.
    students: Sequence[Student] = ()
    wanted: Sequence[int] | None = None  # Of its classes.


def _unknown(classes: Sequence[str] | None, labels: Sequence[str], rules: RuleBase) -> list[str]:
    return [name for name in classes or () if not any(rules.accepts([name], n) for n in labels)]


def detector_name(source: str | None, classes: Sequence[str] | None, rules: RuleBase) -> str:
    """The default detector, unless one is named or it lacks some of the classes."""
    if source or not _unknown(classes, default_labels(), rules):
        return source or DEFAULT_DETECTOR
    plugins = (name for name, plugin in registry.working(Detector) if plugin.open_vocabulary)
    return min(plugins, default=DEFAULT_DETECTOR)


def detector_for(source: str) -> str:
    """The plugin of this name, or else the one that claims this model name, folder or file."""
    if source in (installed := registry.installed(Detector.group)):
        return source
    for name, plugin in sorted(registry.working(Detector), key=lambda one: one[1].claims_last):
        if plugin.claims(source):
            return name
    raise UsageError(
        f'--detector "{source}" is no plugin, run, model file or Hugging Face name (owner/model). '
        + suggest(source, installed)
    )


def build_detector(
    source: str | None,
    classes: Sequence[str] | None,
    device: str,
    rules: RuleBase | None = None,
    preset: str = "balanced",
    options: Mapping[str, object] = {},
    **offered: object,
) -> Detector:
    rules = rules or load_rules()
    chosen = detector_name(source, classes, rules)
    if chosen != DEFAULT_DETECTOR and not source:
        new = _unknown(classes, default_labels(), rules)
        near = get_close_matches(new[0], default_labels(), n=1, cutoff=0.8)
        hint = f' Or did you mean "{near[0]}"?' if near else ""
        log.info(f"The default detector has no {', '.join(new)}, so {chosen} will look.{hint}")
    name = detector_for(chosen)
    wanted = [one for one in classes or () if not one.startswith("not ")]
    words = [word for one in wanted for word in rules.members(one)]
    detector = registry.create(
        Detector,
        name,
        options,
        model=None if name == chosen else chosen,
        size=PRESETS[preset].size,
        device=device,
        classes=list(dict.fromkeys(words)) or None,
        **offered,
    )
    for label in _unknown(classes, detector.labels, rules):
        raise UsageError(f'{chosen} has no class "{label}". {suggest(label, detector.labels)}')
    return detector


def with_students(teacher: Detector, settings: InferSettings, rules: RuleBase) -> Detectors:
    labels, students = list(teacher.labels), []
    class_of = naming(labels, {})
    for source in settings.student:
        with cores_shared(2):  # It is so quick that decoding keeps the other cores busy.
            own = build_detector(source, None, settings.device, rules, settings.preset)
        names = list(map(class_of, own.labels))
        if None in names and not settings.classes:
            raise UsageError(
                f'--student {source}: its teacher has no class "{own.labels[names.index(None)]}". '
                "Give the --classes that it learned, or use it alone as the --detector."
            )
        students.append(Student(own, teacher, [labels.index(n) if n else -1 for n in names]))
    wanted = [n for n, label in enumerate(labels) if rules.accepts(settings.classes, label)]
    return Detectors(teacher, students, wanted)
