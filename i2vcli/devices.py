"""Which device a model runs on."""

import logging
import os
import platform
import shutil
import sys
import warnings
from contextlib import suppress
from functools import cache

from i2vcli.errors import I2VError, first_line
from i2vcli.extras import INSTALL_TRAIN, has_train, require_train
from i2vcli.files import cache_folder, write_text

log = logging.getLogger("i2v")


def is_main_process() -> bool:
    """False for all but one of the processes that `accelerate launch` starts."""
    return os.environ.get("RANK", "0") == "0"


@cache
def _fault_of(device: str) -> str | None:
    """Torch also lists GPUs whose driver is too old, or that it has no kernels for."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            (torch.ones(2, device=device) + 1).sum().item()
    except (RuntimeError, AssertionError) as error:
        return first_line(error)
    return None


def free_bytes(device: str) -> int:
    """Of an accelerator's own memory. Apple's has none."""
    import torch

    return torch.cuda.mem_get_info(device)[0] if device.startswith("cuda") else 0


def _mention_gpu() -> str:
    """Says, once for this user, how to use the GPU that a plain install sees. Gives the CPU."""
    if not (told := cache_folder() / "told-of-gpu").exists():
        log.info(f"This machine has an NVIDIA GPU. To use it: {INSTALL_TRAIN}")
        with suppress(I2VError):
            write_text(told, "")
    return "cpu"


def resolve_device(device: str) -> str:
    """Turn `auto` into a device that works. Torch is imported only where an accelerator may be."""
    apple_silicon = sys.platform == "darwin" and platform.machine() == "arm64"
    if device == "cpu" or (device == "auto" and not (apple_silicon or shutil.which("nvidia-smi"))):
        return "cpu"
    if not has_train() and device == "auto":
        return "cpu" if apple_silicon else _mention_gpu()
    require_train(f"--device {device}")
    import torch

    listed = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if torch.backends.mps.is_available():
        listed.append("mps")
    if device == "auto":
        return next((name for name in listed if not _fault_of(name)), "cpu")
    if ("cuda:0" if device == "cuda" else device) not in listed:
        raise I2VError(f'no device "{device}" here. Choose from: {", ".join([*listed, "cpu"])}.')
    if fault := _fault_of(device):
        raise I2VError(f'the device "{device}" does not work ({fault}). Use --device cpu.')
    return device
