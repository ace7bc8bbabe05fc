"""No adaptation: the baseline of every table."""

from torch import Tensor, nn

from i2v_plugins.detectors.faster_rcnn.step import Setup, Step
from i2vcli.documents import Strict


class SourceOnly(nn.Module):
    """Learns from the labelled pictures alone."""

    uses_target = False

    class Options(Strict):
        pass

    def __init__(self, options: Options) -> None:
        super().__init__()

    def attach(self, setup: Setup) -> None:
        pass

    def forward(self, step: Step) -> dict[str, Tensor]:
        return {}
