"""The one training loop. A model takes a batch and returns its losses by name."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import nn
from torch.optim import Optimizer

from i2vcli.devices import resolve_device
from i2vcli.errors import I2VError
from i2vcli.progress import progress
from i2vcli.training.checkpoints import load_checkpoint, save_checkpoint
from i2vcli.training.metrics import Metrics

log = logging.getLogger("i2v")
LOG_STEPS = 25
CHECKPOINT_S = 20.0  # A kill loses at most this much work.
WARM_UP_SHARE = 0.03
MAX_GRADIENT = 10.0


@dataclass
class Stage:
    name: str
    model: nn.Module
    optimiser: Optimizer
    batch: Callable[[np.random.Generator], Any]  # Must draw on nothing random but this and torch.
    steps: int


def rate_factor(step: int, steps: int) -> float:
    """A short warm-up, then half a cosine down to nothing."""
    return min((step + 1) / (WARM_UP_SHARE * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


def train(stage: Stage, folder: Path, device: str, seed: int) -> None:
    """Takes the stage up where its checkpoint left off, and leaves the model on the CPU.

    Every step is seeded by its number, so a resumed run needs no stored random state.
    """
    path = folder / f"{stage.name}.safetensors"
    done = load_checkpoint(path, stage.model, stage.optimiser)
    if done >= stage.steps:
        stage.model.eval()
        return
    if done:
        log.info(f"{stage.name}: resuming at step {done} of {stage.steps}.")
    device = resolve_device(device)
    if device.startswith("cuda:"):
        torch.cuda.set_device(device)
    accelerator = Accelerator(cpu=device == "cpu")
    model, optimiser = accelerator.prepare(stage.model.train(), stage.optimiser)
    rates = [group["lr"] for group in optimiser.param_groups]
    metrics, sums, counted = Metrics(folder, stage.name, done), Counter[str](), 0
    saved_at = time.monotonic()
    with progress(f"Training: {stage.name}", stage.steps) as advance:
        for step in range(done + 1, stage.steps + 1):
            random = np.random.default_rng([seed, step, accelerator.process_index])
            torch.manual_seed(int(random.integers(2**63)))
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * rate_factor(step - 1, stage.steps)
            losses = model(send_to_device(stage.batch(random), accelerator.device))
            accelerator.backward(sum(losses.values()))
            gradient = accelerator.clip_grad_norm_(model.parameters(), MAX_GRADIENT)
            values = {name: loss.item() for name, loss in losses.items()}
            _check_finite(values, float(gradient), f"{folder}: {stage.name}, step {step}", done)
            optimiser.step()
            optimiser.zero_grad()
            sums.update(values)
            counted += 1
            advance(step)
            if step % LOG_STEPS and step < stage.steps:
                continue
            metrics.add(step, {name: total / counted for name, total in sums.items()})
            sums, counted = Counter[str](), 0
            due = step == stage.steps or time.monotonic() - saved_at >= CHECKPOINT_S
            if due and accelerator.is_main_process:
                metrics.save()
                metrics.plot()
                save_checkpoint(path, stage.model, stage.optimiser, step)
                saved_at, done = time.monotonic(), step
    accelerator.wait_for_everyone()
    stage.model.cpu().eval()


def _check_finite(losses: dict[str, float], gradient: float, where: str, saved_step: int) -> None:
    named = {f'the loss "{name}"': value for name, value in losses.items()}
    for name, value in (named | {"the gradient": gradient}).items():
        if not math.isfinite(value):
            kept = f"The checkpoint of step {saved_step} is kept. " if saved_step else ""
            raise I2VError(
                f"{where}: {name} is {value}. {kept}Try a lower learning_rate in a new run."
            )
