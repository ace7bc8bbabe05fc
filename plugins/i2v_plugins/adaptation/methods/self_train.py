"""Self-training: the moving average of the weights labels the footage, and tracking cleans up."""

from dataclasses import replace
from typing import Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from i2v_plugins.adaptation.job import TEACHER_LABELS, AdaptJob
from i2v_plugins.adaptation.method import Method
from i2v_plugins.adaptation.pseudo_labels import PseudoLabels, stored, thresholded, tracked
from i2v_plugins.adaptation.settings import NO_TEACHER
from i2v_plugins.adaptation.step import Setup, Step, as_detector
from i2v_plugins.adaptation.teacher import Teacher
from i2vcli.datasets.classes import naming
from i2vcli.pipeline.detectors import build_detector
from i2vcli.validation import Strict
from i2vcli.vocabulary import default_labels

WHOLE_PICTURE = (0, 0, 1, 1)
# The share of a run before the student is fit to label: without --init, and with it.
TO_LEARN_OBJECTS, TO_LEARN_THE_LOOK = 1 / 2, 1 / 3


class SelfTrain(Method):
    """Learns from its own tracked detections in the footage, under strong augmentation."""

    needs_source = False

    class Options(Strict):
        labels: Literal["tracked", "threshold"] = "tracked"
        min_score: float = Field(0.7, gt=0, lt=1, description="Of `labels: threshold`.")
        round_steps: int = Field(300, ge=1, description="Steps between two labellings.")
        burn_in: float | None = Field(None, ge=0, lt=1, description="The source-only share.")
        background: bool = Field(True, description="Whether the footage teaches background too.")
        weight: float = Field(1.0, ge=0)

    options: Options

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.rounds: dict[int, PseudoLabels] = {}

    def attach(self, setup: Setup) -> None:
        self.setup, settings = setup, setup.job.settings
        self.taught = _taught(setup.job)
        self.has_own = len(self.taught) < len(setup.job.classes)
        if (share := self.options.burn_in) is None:
            share = (
                TO_LEARN_THE_LOOK * bool(settings.imitate) if settings.init else TO_LEARN_OBJECTS
            )
        self.first_step = round(share * settings.steps) if self.has_own else 0

    def forward(self, step: Step) -> dict[str, Tensor]:
        if step.number < self.first_step:
            return {}
        labels = self._labels(
            step.number - (step.number - self.first_step) % self.options.round_steps
        )
        views = []
        for view in step.batch.target:
            boxes, classes = labels.of(view.frame)
            if not self.options.background:
                boxes, classes = np.vstack([boxes, WHOLE_PICTURE]), np.append(classes, -1)
            boxes, classes = view.transform.place(boxes, classes)
            views.append(replace(view, boxes=boxes, classes=classes))
        losses = torch.stack(list(step.learn(views).losses.values()))
        return {"footage": self.options.weight * losses.sum()}

    def _labels(self, made_at: int) -> PseudoLabels:
        job = self.setup.job

        def from_teacher() -> PseudoLabels:
            detector = build_detector(job.settings.teacher, self.taught, job.settings.device)
            return tracked(job.footage, Teacher(detector), job.classes)

        def from_itself() -> PseudoLabels:
            teacher = Teacher(as_detector(self.setup.average))
            if self.options.labels == "tracked":
                return tracked(job.footage, teacher, job.classes, leaving_out=self.taught)
            return thresholded(job.footage, teacher, self.options.min_score)

        if made_at not in self.rounds:  # Stored, since a resumed run's teacher has moved on.
            rows = stored(job.folder / TEACHER_LABELS, from_teacher).rows if self.taught else []
            if self.has_own:
                rows = rows + stored(job.folder / f"labels-at-{made_at}.json", from_itself).rows
            self.rounds = {made_at: PseudoLabels(classes=job.classes, rows=rows)}
        return self.rounds[made_at]


def _taught(job: AdaptJob) -> list[str]:
    """The classes that a teacher labels. The student labels the others itself."""
    settings = job.settings
    if settings.teacher == NO_TEACHER:
        return []
    named = build_detector(settings.teacher, None, settings.device) if settings.teacher else None
    labels = named.labels if named else default_labels()
    class_of = naming(job.classes, {})
    return sorted(set(filter(None, map(class_of, labels))))
