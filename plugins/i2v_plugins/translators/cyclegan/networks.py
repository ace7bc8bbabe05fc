"""The two generators and two discriminators, and their losses. Pictures run from -1 to 1."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import l1_loss

CYCLE_WEIGHT, IDENTITY_WEIGHT = 10.0, 5.0  # Without the second, colours invert.
BUFFER_SIZE = 50


def _layer(before: int, after: int, kernel: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, padding_mode="reflect")
    return nn.Sequential(convolution, nn.InstanceNorm2d(after), nn.ReLU())


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(_layer(width, width, 3), _layer(width, width, 3)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


def generator(width: int, blocks: int) -> nn.Module:
    """Upsampling and then convolving leaves no checkerboard. Sides are multiples of 4."""
    return nn.Sequential(
        _layer(3, width, 7),
        _layer(width, 2 * width, 3, stride=2),
        _layer(2 * width, 4 * width, 3, stride=2),
        *(_Residual(4 * width) for _ in range(blocks)),
        nn.Upsample(scale_factor=2),
        _layer(4 * width, 2 * width, 3),
        nn.Upsample(scale_factor=2),
        _layer(2 * width, width, 3),
        _layer(width, 3, 7)[0],
        nn.Tanh(),
    )


def discriminator(width: int) -> nn.Module:
    """Judges patches of 70 pixels."""
    layers = nn.Sequential(nn.Conv2d(3, width, 4, 2, 1), nn.LeakyReLU(0.2))
    for (before, after), stride in zip(
        pairwise(width << n for n in range(4)), (2, 2, 1), strict=True
    ):
        layers.extend(
            [nn.Conv2d(before, after, 4, stride, 1), nn.InstanceNorm2d(after), nn.LeakyReLU(0.2)]
        )
    return layers.append(nn.Conv2d(8 * width, 1, 4, 1, 1))


def gan_loss(scores: Tensor, wanted: float) -> Tensor:
    return (scores - wanted).square().mean()


class History(nn.Module):
    """Earlier fakes, so that a discriminator does not forget them. They are checkpointed."""

    pictures: Tensor
    count: Tensor

    def __init__(self, side: int) -> None:
        super().__init__()
        self.register_buffer("pictures", torch.zeros(BUFFER_SIZE, 1, 3, side, side))
        self.register_buffer("count", torch.tensor(0))

    def forward(self, fake: Tensor) -> Tensor:
        if self.count < BUFFER_SIZE:
            self.pictures[self.count] = fake
            self.count += 1
        elif (slot := int(torch.randint(2 * BUFFER_SIZE, ()))) < BUFFER_SIZE:
            fake, self.pictures[slot] = self.pictures[slot].clone(), fake
        return fake


class CycleGan(nn.Module):
    """Index 0 is the way from the source to the target, and the discriminator of that domain."""

    def __init__(self, width: int, blocks: int, side: int) -> None:
        super().__init__()
        self.generators = nn.ModuleList(generator(width, blocks) for _ in range(2))
        self.discriminators = nn.ModuleList(discriminator(width) for _ in range(2))
        self.histories = nn.ModuleList(History(side) for _ in range(2))
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.normal_(layer.weight, std=0.02)

    def forward(self, pictures: tuple[Tensor, Tensor]) -> dict[str, Tensor]:
        there, back = self._one_way(0, *pictures), self._one_way(1, *pictures[::-1])
        return {name: there[name] + back[name] for name in there}

    def _one_way(self, way: int, own: Tensor, real: Tensor) -> dict[str, Tensor]:
        onward, own_discriminator = self.generators[way], self.discriminators[way]
        fake = onward(own)
        # One backward pass serves both players, so each sees the other as fixed.
        fixed = {name: value.detach() for name, value in own_discriminator.named_parameters()}
        earlier = self.histories[way](fake.detach())
        return {
            "generator": gan_loss(functional_call(own_discriminator, fixed, fake), 1),
            "cycle": CYCLE_WEIGHT * l1_loss(self.generators[1 - way](fake), own),
            "identity": IDENTITY_WEIGHT * l1_loss(onward(real), real),
            "discriminator": (
                gan_loss(own_discriminator(real), 1) + gan_loss(own_discriminator(earlier), 0)
            )
            / 2,
        }
