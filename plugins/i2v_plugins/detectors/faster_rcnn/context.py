"""SW-Faster's two discriminators (Saito and others, 2019).

They belong to the detector, since their features join each region's at inference too.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from i2v_plugins.torch_modules import rename_on_load

CONTEXT_SIZE = 128
GLOBAL_STRIDE = 16


class Context(nn.Module):
    def __init__(self, channels: dict[int, int], local_stride: int, outputs: int) -> None:
        super().__init__()
        self.local_stride = local_stride
        self.local_features = nn.Sequential(
            nn.Conv2d(channels[local_stride], 256, 1, bias=False),
            nn.ReLU(),
            nn.Conv2d(256, CONTEXT_SIZE, 1, bias=False),
            nn.ReLU(),
        )
        self.local_discriminator = nn.Conv2d(CONTEXT_SIZE, 1, 1, bias=False)
        widths = (channels[GLOBAL_STRIDE], 512, 128, CONTEXT_SIZE)
        blocks = (
            nn.Sequential(
                nn.Conv2d(before, after, 3, stride=2, padding=1, bias=False),
                nn.BatchNorm2d(after),
                nn.ReLU(),
                nn.Dropout(),
            )
            for before, after in pairwise(widths)
        )
        self.global_features = nn.Sequential(*blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten())
        self.global_discriminator = nn.Linear(CONTEXT_SIZE, 2)
        # The columns that joining the vectors adds to the predictor. From zero, they leave a
        # trained detector as it was.
        self.columns = nn.Linear(2 * CONTEXT_SIZE, outputs, bias=False)
        nn.init.zeros_(self.columns.weight)
        rename_on_load(self, {f"{at}_judge.": f"{at}_discriminator." for at in ("local", "global")})

    def forward(self, maps: dict[int, Tensor]) -> Tensor:
        """What each picture adds to its regions' logits and box deltas (B, outputs)."""
        local = self.local_features(maps[self.local_stride].detach()).mean(dim=(2, 3))
        overall = self.global_features(maps[GLOBAL_STRIDE].detach())
        return self.columns(torch.cat([local, overall], dim=1))
