"""The base class of a method of adaptation."""

from pydantic import BaseModel
from torch import Tensor, nn

from i2v_plugins.adaptation.step import Setup, Step
from i2vcli.backends import Adapter


class Method(nn.Module, Adapter):
    """Adds losses to the detector's own. Its layers are trained and checkpointed with it."""

    def __init__(self, options: BaseModel) -> None:
        super().__init__()
        self.options = options

    def attach(self, setup: Setup) -> None:
        """Builds its layers, once the detector is there."""

    def forward(self, step: Step) -> dict[str, Tensor]:
        """Its losses by name."""
        return {}
