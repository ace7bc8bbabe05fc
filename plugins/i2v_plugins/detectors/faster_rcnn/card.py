"""The trained detector of a run: one safetensors file, which describes itself."""

import base64
import gzip
import io
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open

from i2vcli.backends import I2VError, first_line

WEIGHTS = "detector.safetensors"
CALIBRATION = "calibration/{}.jpg"  # Beside it: some frames of the footage.
GRAPH = "onnx"  # In the file's metadata: its graph without weights, as gzip in base64.
MAX_GRAPH_BYTES = 64 << 20


class RunCard(BaseModel):
    format: Literal["i2v-detector"] = "i2v-detector"
    version: Literal[1] = 1
    labels: list[str] = Field(min_length=1)
    # A bare timm name: with a prefix, timm would fetch a description from wherever it says.
    backbone: str = Field(pattern=r"^[\w.]+$")
    shape: Literal["light", "paper", "coco"]
    short_side: int = Field(ge=32, le=2048)
    brightens: bool = False
    context_stride: int | None = None  # Of the map that SW-Faster's local discriminator reads.


def weights_file(run: Path) -> Path:
    return run / WEIGHTS if run.is_dir() else run


def read_card(run: Path) -> RunCard:
    file = weights_file(run)
    if not file.is_file():
        raise I2VError(f"{run}: holds no trained detector. Give a finished run of `i2v adapt`.")
    try:
        with safe_open(file, "numpy") as stored:
            return RunCard.model_validate_json((stored.metadata() or {}).get("card", ""))
    except (SafetensorError, ValidationError) as error:
        raise I2VError(
            f"{file}: is damaged, or not from this release of `i2v adapt` ({first_line(error)})."
        ) from error


def read_graph(run: Path) -> bytes | None:
    """None for a run from before release 0.3."""
    with safe_open(weights_file(run), "numpy") as stored:
        graph = (stored.metadata() or {}).get(GRAPH)
    return graph and gzip.GzipFile(fileobj=io.BytesIO(base64.b64decode(graph))).read(
        MAX_GRAPH_BYTES
    )
