"""A detector as one torch module, from bytes to class scores and boxes."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from i2v_plugins.detectors.exported.card import ModelCard
from i2vcli.backends import Array


class Normalise(nn.Module):
    """Bytes (B, H, W, 3) to a network's input (B, 3, H, W)."""

    mean: Tensor
    spread: Tensor

    def __init__(self, mean: Sequence[float], spread: Sequence[float], unit: float = 255) -> None:
        super().__init__()
        for name, values in (("mean", mean), ("spread", spread)):
            self.register_buffer(name, unit * torch.tensor(values).view(3, 1, 1), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels.permute(0, 3, 1, 2) - self.mean) / self.spread


class Network(nn.Module):
    """`forward` gives scores (B, Q, C) and boxes (B, Q, 4): centre and size, as fractions."""

    card: ModelCard
    normalise: Normalise
    works_in_fp16 = False

    @property
    def device(self) -> torch.device:
        return self.normalise.mean.device

    @torch.no_grad()
    def run(self, pixels: Array) -> list[Array]:
        outputs = self(torch.from_numpy(pixels).to(self.device))
        return [output.float().cpu().numpy() for output in outputs]
