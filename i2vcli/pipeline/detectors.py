"""Chooses and builds the detector."""

import logging
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from i2vcli import backends
from i2vcli.errors import UsageError, suggest
from i2vcli.pipeline.settings import PRESETS
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.vocabulary import default_labels

log = logging.getLogger("i2v")
DEFAULT_DETECTOR, OPEN_VOCABULARY = "facebook/detr-resnet-50", "owl-vit"


def _unknown(classes: Sequence[str] | None, labels: Sequence[str], rules: RuleBase) -> list[str]:
    return [name for name in classes or () if not any(rules.accepts([name], n) for n in labels)]


def detector_name(source: str | None, classes: Sequence[str] | None, rules: RuleBase) -> str:
    """The default detector, unless one is named or it lacks some of the classes."""
    if source:
        return source
    return (
        OPEN_VOCABULARY
        if classes and _unknown(classes, default_labels(), rules)
        else DEFAULT_DETECTOR
    )


def build_detector(
    source: str | None,
    classes: Sequence[str] | None,
    device: str,
    rules: RuleBase | None = None,
    preset: str = "balanced",
    options: Mapping[str, Any] = {},
    **offered: Any,
) -> backends.Detector:
    rules = rules or load_rules()
    chosen = detector_name(source, classes, rules)
    if chosen == OPEN_VOCABULARY and not source:
        new = _unknown(classes, default_labels(), rules)
        near = get_close_matches(new[0], default_labels(), n=1, cutoff=0.8)
        hint = f' Or did you mean "{near[0]}"?' if near else ""
        log.info(f"The default detector has no {', '.join(new)}, so OWL-ViT will look.{hint}")
    name = backends.detector_for(chosen)
    wanted = [one for one in classes or () if not one.startswith("not ")]
    words = [word for one in wanted for word in rules.members(one)]
    detector: backends.Detector = backends.create(
        "detectors",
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
