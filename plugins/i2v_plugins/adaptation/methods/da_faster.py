"""Domain Adaptive Faster R-CNN (Chen, Li, Sakaridis, Dai, Van Gool, 2018)."""

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from i2v_plugins.adaptation.methods.adversarial import (
    Adversarial,
    AdversarialOptions,
    layers,
    reverse_gradient,
)
from i2v_plugins.adaptation.step import Setup, Step
from i2v_plugins.detectors.faster_rcnn.network import Features

STRIDE = 16


def consistency(image_logits: Tensor, instance_logits: Tensor, counts: list[int]) -> Tensor:
    """Each instance (N, 1) should be as sure of the domain as its picture (B, 2, H, W) is."""
    means = image_logits.detach().softmax(dim=1)[:, 1].mean(dim=(1, 2))
    wanted = means.repeat_interleave(torch.tensor(counts, device=means.device))
    return (instance_logits[:, 0].sigmoid() - wanted).square().mean()


class DaFaster(Adversarial):
    """Aligns every pixel of the last map, and every region."""

    class Options(AdversarialOptions):
        weight: float = Field(0.1, ge=0, description="λ.")
        instance_reversal: float | None = Field(None, ge=0, description="Default: by the preset.")

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.weight, self.reversal = options.weight, options.instance_reversal

    def attach(self, setup: Setup) -> None:
        super().attach(setup)
        channels = setup.network.backbone.channels[STRIDE]
        self.image = nn.Sequential(nn.Conv2d(channels, 512, 1), nn.ReLU(), nn.Conv2d(512, 2, 1))
        self.instance = layers(setup.network.vector_size, 1024, 1024, 1, dropout=0.5)

    def domain_losses(self, step: Step, features: Features, domain: int) -> dict[str, Tensor]:
        image = self.image(reverse_gradient(features.maps[STRIDE]))
        vectors = self.instances(features.vectors, step, features, domain)
        strength = self.instance_reversal(step, self.reversal)
        instance = self.instance(reverse_gradient(vectors, strength))
        losses = {
            "image domain": -image.log_softmax(dim=1)[:, domain].mean(),
            "instance domain": functional.binary_cross_entropy_with_logits(
                instance, torch.full_like(instance, domain)
            ),
            "consistency": consistency(image, instance, [len(own) for own in features.regions]),
        }
        return {name: self.weight * loss for name, loss in losses.items()}
