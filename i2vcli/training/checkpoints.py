"""Weights and optimiser state in one safetensors file, which is whole or not there."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.optim import Optimizer

from i2vcli.errors import I2VError, first_line
from i2vcli.files import write_bytes


def save_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer, step: int) -> None:
    tensors = {f"model.{name}": value for name, value in model.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {
            f"optimiser.{index}.{key}": value for key, value in state.items() if value is not None
        }
    copies = {name: value.detach().cpu().clone().contiguous() for name, value in tensors.items()}
    write_bytes(path, save(copies | {"step": torch.tensor(step)}))


def load_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer) -> int:
    """Returns how many steps are done."""
    if not path.exists():
        return 0
    weights: dict[str, Tensor] = {}
    state: dict[int, dict[str, Tensor]] = defaultdict(dict)
    learning = [value for group in optimiser.param_groups for value in group["params"]]
    try:
        tensors = load(path.read_bytes())
        step = int(tensors.pop("step"))
        for name, value in tensors.items():
            part, _, rest = name.partition(".")
            if part == "model":
                weights[rest] = value
            else:
                index, _, key = rest.partition(".")
                # A fused optimiser takes its state to lie in memory as the weights do.
                like = learning[int(index)]
                state[int(index)][key] = (
                    torch.empty_like(like).copy_(value) if value.ndim else value
                )
        model.load_state_dict(weights)
    except (SafetensorError, RuntimeError, LookupError, ValueError) as error:
        raise I2VError(
            f"{path}: is damaged, or does not fit this data ({first_line(error)}). Start a new run."
        ) from error
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return step
