"""What the adversarial methods share: gradient reversal, and the instances that they compare."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from i2v_plugins.adaptation.batches import View
from i2v_plugins.adaptation.method import Method
from i2v_plugins.adaptation.methods.propagation import adjacency, mean_flow, propagate
from i2v_plugins.adaptation.step import Setup, Step
from i2v_plugins.detectors.faster_rcnn.network import Features
from i2vcli.validation import Strict

SOURCE, TARGET = 0, 1
GENTLE_REVERSAL = 0.1


class _Reversal(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, features: Tensor, scale: float) -> Tensor:
        context.scale = scale
        return features.view_as(features)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return -context.scale * gradients[0], None


def reverse_gradient(features: Tensor, scale: float = 1.0) -> Tensor:
    """Unchanged on the way forward; on the way back, times -scale."""
    return _Reversal.apply(features, scale)


def least_squares(logits: Tensor, domain: int) -> Tensor:
    return (logits.sigmoid() - domain).square().mean()


def layers(*widths: int, dropout: float = 0.0) -> nn.Sequential:
    """Fully connected, with a ReLU after all but the last."""
    stack = nn.Sequential()
    for before, after in pairwise(widths[:-1]):
        stack.extend([nn.Linear(before, after), nn.ReLU(), nn.Dropout(dropout)])
    return stack.append(nn.Linear(widths[-2], widths[-1]))


class AdversarialOptions(Strict):
    spatial_iou: float = Field(0.4, ge=0, le=1, description="θ_spt of --propagate.")
    temporal_iou: float = Field(0.8, ge=0, le=1, description="θ_tmp of --propagate.")


class Adversarial(Method):
    """A subclass says how well each domain is told apart; the losses of the two are summed."""

    propagates = True

    def __init__(self, options: AdversarialOptions) -> None:
        super().__init__(options)
        self.thresholds = (options.spatial_iou, options.temporal_iou)

    def attach(self, setup: Setup) -> None:
        self.propagation, self.footage = setup.job.settings.propagate, setup.job.footage
        self.steps, self.as_published = (
            setup.job.settings.steps,
            setup.job.settings.preset == "paper",
        )

    def instance_reversal(self, step: Step, wanted: float | None) -> float:
        """A small box head is soon pulled off its task, so only the paper's preset gets 1."""
        if wanted is not None or self.as_published:
            return 1.0 if wanted is None else wanted
        return GENTLE_REVERSAL * float(np.tanh(5 * step.number / self.steps))

    def domain_losses(self, step: Step, features: Features, domain: int) -> dict[str, Tensor]:
        raise NotImplementedError

    def forward(self, step: Step) -> dict[str, Tensor]:
        source, target = (
            self.domain_losses(step, step.source, SOURCE),
            self.domain_losses(step, step.target, TARGET),
        )
        return {name: source[name] + target[name] for name in source}

    def instances(self, vectors: Tensor, step: Step, features: Features, domain: int) -> Tensor:
        """The regions' features, each mixed with its neighbours' if --propagate asks for it."""
        if self.propagation == "none":
            return vectors
        # The target's views come in pairs then: a frame's predecessor, and the frame.
        together = 2 if self.propagation == "both" and domain == TARGET else 1
        mixed, start = [], 0
        for first in range(0, len(features.regions), together):
            group = features.regions[first : first + together]
            if together == 2:
                group[0] = self._moved_on(group[0], step.batch.target[first])
            frames = torch.cat([torch.full_like(own[:, 0], n) for n, own in enumerate(group)])
            links = adjacency(torch.cat(group), frames, *self.thresholds)
            mixed.append(propagate(vectors[start : (start := start + len(links))], links))
        return torch.cat(mixed)

    def _moved_on(self, boxes: Tensor, view: View) -> Tensor:
        flow = self.footage.frames[view.frame].flow()
        moves = (
            mean_flow(view.transform.fractions(boxes.cpu().numpy()), flow) * view.transform.scale
        )
        return boxes + torch.from_numpy(np.tile(moves, 2)).to(boxes)
