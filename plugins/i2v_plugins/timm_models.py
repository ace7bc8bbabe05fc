"""Backbones from timm, by name or from a folder."""

import logging
from pathlib import Path
from typing import Any

import timm

from i2vcli.backends import I2VError, first_line

# It warns of the classifier's weights, which a backbone leaves out on purpose.
logging.getLogger("timm").setLevel(logging.ERROR)


def timm_model(name: str, *, pretrained: bool = True, **options: Any) -> Any:
    source = f"local-dir:{name}" if Path(name).is_dir() else name.removeprefix("timm/")
    try:
        return timm.create_model(source, pretrained=pretrained, **options)
    except Exception as error:  # timm and the hub each raise their own.
        raise I2VError(
            f'the backbone "{name}" does not load: {first_line(error)}. '
            "Give a pretrained convolutional timm model, such as resnet18."
        ) from error
