"""Strong-weak distribution alignment (Saito, Ushiku, Harada, Saenko, 2019)."""

from pydantic import Field
from torch import Tensor

from i2v_plugins.adaptation.methods.adversarial import (
    Adversarial,
    AdversarialOptions,
    layers,
    least_squares,
    reverse_gradient,
)
from i2v_plugins.adaptation.step import Setup, Step
from i2v_plugins.detectors.faster_rcnn.context import GLOBAL_STRIDE
from i2v_plugins.detectors.faster_rcnn.network import Features


def focal_loss(logits: Tensor, domain: int, gamma: float) -> Tensor:
    """-(1 - p)^γ log p, averaged over logits (N, 2): what is easy to tell apart counts little."""
    log_chance = logits.log_softmax(dim=1)[:, domain]
    return (-((1 - log_chance.exp()) ** gamma) * log_chance).mean()


class SwFaster(Adversarial):
    """Aligns textures strongly, and whole scenes weakly."""

    uses_context = True

    class Options(AdversarialOptions):
        spatial_iou: float = Field(0.1, ge=0, le=1)
        temporal_iou: float = Field(0.5, ge=0, le=1)
        gamma: float = Field(5.0, ge=1)
        instance_level: bool = Field(False, description="STMP's; --propagate switches it on.")
        instance_weight: float = Field(0.1, ge=0, description="λ.")
        instance_reversal: float | None = Field(None, ge=0, description="Default: by the preset.")

    options: Options

    def attach(self, setup: Setup) -> None:
        super().attach(setup)
        wanted = self.options.instance_level or self.propagation != "none"
        self.instance = layers(setup.network.vector_size, 100, 100, 2) if wanted else None

    def domain_losses(self, step: Step, features: Features, domain: int) -> dict[str, Tensor]:
        context = step.network.context
        assert context is not None
        local = context.local_features(reverse_gradient(features.maps[context.local_stride]))
        overall = context.global_features(reverse_gradient(features.maps[GLOBAL_STRIDE]))
        losses = {
            "local domain": least_squares(context.local_discriminator(local), domain) / 2,
            "global domain": focal_loss(
                context.global_discriminator(overall), domain, self.options.gamma
            )
            / 2,
        }
        if self.instance:
            strength = self.instance_reversal(step, self.options.instance_reversal)
            vectors = self.instances(features.vectors, step, features, domain)
            logits = self.instance(reverse_gradient(vectors, strength))
            loss = -logits.log_softmax(dim=1)[:, domain].mean()
            losses["instance domain"] = self.options.instance_weight * loss
        return losses
