"""Which device a model runs on."""

import os
import platform
import shutil
import sys

from i2vcli.errors import I2VError


def is_main_process() -> bool:
    """False for all but one of the processes that `accelerate launch` starts."""
    return os.environ.get("RANK", "0") == "0"


def resolve_device(device: str) -> str:
    """Turn `auto` into a device. Torch is imported only where an accelerator may be."""
    apple_silicon = sys.platform == "darwin" and platform.machine() == "arm64"
    if device == "cpu" or (device == "auto" and not (apple_silicon or shutil.which("nvidia-smi"))):
        return "cpu"
    import torch

    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present += ["cuda"] * bool(present) + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if device == "auto":
        return present[0]
    if device not in present:
        raise I2VError(f'no device "{device}" here. Choose from: {", ".join(present)}.')
    return device
