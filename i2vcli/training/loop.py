"""The one training loop. A model takes a batch and returns its losses by name."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.optim import Optimizer

from i2vcli.devices import resolve_device
from i2vcli.errors import I2VError
from i2vcli.progress import progress
from i2vcli.training.checkpoints import load_checkpoint, save_checkpoint
from i2vcli.training.metrics import Metrics

log = logging.getLogger("i2v")
LOG_STEPS = 25
LOADERS = 6  # Threads that keep an accelerator fed. More only fight over the interpreter.
CHECKPOINT_S = 20.0  # Between two checkpoints, unless saving them would take over 3 % of the time.
WARM_UP_SHARE = 0.03
TIMED_STEPS = 6  # After these, the loop says how long the rest will take.


def cosine_rate(step: int, steps: int) -> float:
    """A short warm-up, then half a cosine down to nothing."""
    return min((step + 1) / (WARM_UP_SHARE * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


@dataclass
class Stage:
    name: str
    model: nn.Module
    optimiser: Optimizer
    # It runs ahead in other threads, so it must draw on nothing random but its argument.
    batch: Callable[[np.random.Generator], object]
    steps: int
    rate: Callable[[int, int], float] = cosine_rate
    after_step: Callable[[], None] = lambda: None
    max_gradient: float = 10.0
    mixed_precision: bool = False  # Where the hardware computes in bf16.

    def losses(self, model: nn.Module, batch: object, device: torch.device) -> dict[str, Tensor]:
        """`model` is the stage's own, or its wrapper for several processes."""
        # Not fp16: skipping its overflows would hide a loss that is truly not finite.
        # Not accelerate's setting, which is fixed for the life of a process.
        halved = self.mixed_precision and _has_bf16(device)
        with torch.autocast(device.type, torch.bfloat16) if halved else nullcontext():
            return model(send_to_device(batch, device))


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)


def _accelerator(device: str) -> Accelerator:
    # Its state lasts for the process, and would keep a later run on an earlier run's device.
    if not torch.distributed.is_initialized():
        AcceleratorState._reset_state(reset_partial_state=True)
    if device.startswith("cuda:"):
        torch.cuda.set_device(device)
    sharing = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
    # Left unsaid, the precision would come from the user's accelerate config, which may be fp16.
    return Accelerator(cpu=device == "cpu", mixed_precision="no", kwargs_handlers=[sharing])


def _batches(
    stage: Stage, done: int, seed: int, accelerator: Accelerator
) -> Iterator[tuple[int, object]]:
    """Every step is seeded by its number, so a resumed run needs no stored random state."""

    def load(step: int) -> tuple[int, int, object]:
        random = np.random.default_rng([seed, step, accelerator.process_index])
        return step, int(random.integers(2**63)), stage.batch(random)

    threads = 1 if accelerator.device.type == "cpu" else min(LOADERS, torch.get_num_threads())
    with ThreadPoolExecutor(threads) as pool:
        steps = range(done + 1, stage.steps + 1)
        for step, torch_seed, batch in pool.map(load, steps, buffersize=threads):
            torch.manual_seed(torch_seed)
            yield step, batch


def train(stage: Stage, folder: Path, device: str, seed: int) -> None:
    """Takes the stage up where its checkpoint left off, and leaves the model on the CPU."""
    path = folder / f"{stage.name}.safetensors"
    saved = first = load_checkpoint(path, stage.model, stage.optimiser)
    if saved >= stage.steps:
        stage.model.eval()
        return
    if saved:
        log.info(f"{stage.name}: resuming at step {saved} of {stage.steps}.")
    accelerator = _accelerator(resolve_device(device))
    model, optimiser = accelerator.prepare(stage.model.train(), stage.optimiser)
    rates = [group["lr"] for group in optimiser.param_groups]
    metrics, sums, counted = Metrics(folder, stage.name, saved), Counter[str](), 0
    due_at, ticks = time.monotonic() + CHECKPOINT_S, list[float]()
    with progress(f"Training: {folder.name}", stage.steps) as advance:
        for step, batch in _batches(stage, first, seed, accelerator):
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * stage.rate(step - 1, stage.steps)
            losses = stage.losses(model, batch, accelerator.device)
            accelerator.backward(sum(losses.values()))
            gradient = accelerator.clip_grad_norm_(model.parameters(), stage.max_gradient)
            values = {name: loss.item() for name, loss in losses.items()}
            _check_finite(values, float(gradient), f"{folder}: {stage.name}, step {step}", saved)
            optimiser.step()
            optimiser.zero_grad()
            stage.after_step()
            sums.update(values)
            counted += 1
            advance(step)
            if step - first <= TIMED_STEPS:
                _tell_duration(ticks := [*ticks, time.monotonic()], stage.steps - step)
            if step % LOG_STEPS and step < stage.steps:
                continue
            metrics.add(step, {name: total / counted for name, total in sums.items()})
            sums, counted = Counter[str](), 0
            now = time.monotonic()
            if accelerator.is_main_process and (step == stage.steps or now >= due_at):
                metrics.save()
                metrics.plot()
                save_checkpoint(path, stage.model, stage.optimiser, saved := step)
                due_at = now + CHECKPOINT_S * max(1, 1.5 * (time.monotonic() - now))
    accelerator.wait_for_everyone()
    stage.model.cpu().eval()


def _tell_duration(ticks: list[float], steps_left: int) -> None:
    if len(ticks) == TIMED_STEPS and (minutes := np.median(np.diff(ticks)) * steps_left / 60) >= 1:
        length = f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:.1f} hours"
        log.info(f"About {length} to go. Stop it at any time: the same command resumes.")


def _check_finite(losses: dict[str, float], gradient: float, where: str, saved_step: int) -> None:
    named = {f'the loss "{name}"': value for name, value in losses.items()}
    for name, value in (named | {"the gradient": gradient}).items():
        if not math.isfinite(value):
            kept = f"The checkpoint of step {saved_step} is kept. " if saved_step else ""
            raise I2VError(
                f"{where}: {name} is {value}. {kept}Try a lower learning_rate in a new run."
            )
