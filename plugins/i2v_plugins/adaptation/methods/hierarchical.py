"""Hierarchical adversarial learning (Chen, Ji and Wu). Equation numbers are theirs."""

from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from i2v_plugins.adaptation.methods.adversarial import (
    Adversarial,
    AdversarialOptions,
    layers,
    least_squares,
    reverse_gradient,
)
from i2v_plugins.adaptation.step import Setup, Step, lowest_stride
from i2v_plugins.detectors.faster_rcnn.network import Features

DESCRIPTOR, RANK = 512, 5  # The paper's d and r.


def factorized_bilinear(features: Tensor, first: Tensor, second: Tensor, rank: int) -> Tensor:
    """Equation 1 for maps (B, C, H, W), with U and V (C, rank × d), giving (B, d).

    Summing over positions first, as Uᵀ(MMᵀ)V, is the same and far cheaper.
    """
    columns = features.flatten(2)
    products = ((columns @ columns.mT @ second) * first).sum(dim=1)
    return products.unflatten(1, (-1, rank)).sum(dim=2)


def signed_root(descriptor: Tensor) -> Tensor:
    return functional.normalize(descriptor.sign() * (descriptor.abs() + 1e-6).sqrt(), dim=1)


class Hierarchical(Adversarial):
    """Aligns second-order statistics of a low map, and each patch of every region."""

    paper_settings = {"backbone": "resnet101", "learning_rate": 5e-4}

    class Options(AdversarialOptions):
        image_level: bool = True
        instance_level: bool = True
        image_reversal: float = Field(0.001, ge=0)
        instance_reversal: float = Field(0.1, ge=0)

    options: Options

    def attach(self, setup: Setup) -> None:
        super().attach(setup)
        backbone, self.stride = setup.network.backbone, lowest_stride(setup.job, 8)
        self.factors = nn.Linear(backbone.channels[self.stride], 2 * RANK * DESCRIPTOR, bias=False)
        self.image = layers(DESCRIPTOR, 1024, 512, 256, 128, 1)
        self.instance = nn.Sequential(
            nn.Conv2d(backbone.out_channels, 512, 1, bias=False),
            nn.ReLU(),
            nn.Conv2d(512, 128, 1, bias=False),
            nn.ReLU(),
            nn.Conv2d(128, 1, 1, bias=False),
        )

    def domain_losses(self, step: Step, features: Features, domain: int) -> dict[str, Tensor]:
        options, losses = self.options, {}
        if options.image_level:
            low = reverse_gradient(features.maps[self.stride], options.image_reversal)
            low = low / low[0, 0].numel() ** 0.5  # The norm undoes it; half precision needs it.
            first, second = self.factors.weight.T.chunk(2, dim=1)
            pooled = factorized_bilinear(low, first, second, RANK)
            losses["image domain"] = least_squares(self.image(signed_root(pooled)), domain)
        if options.instance_level:
            patches = self.instances(features.pooled, step, features, domain)
            logits = self.instance(reverse_gradient(patches, options.instance_reversal))
            losses["instance domain"] = least_squares(logits, domain)
        return {name: loss / 2 for name, loss in losses.items()}  # For each of two domains.
