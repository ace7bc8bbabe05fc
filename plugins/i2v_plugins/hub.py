"""Models from the Hugging Face hub or a local folder."""

import gzip
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from i2vcli.backends import I2VError, first_line

if TYPE_CHECKING:
    from onnx import ModelProto

log = logging.getLogger("i2v")
GRAPHS = Path(__file__).with_name("graphs")
WEIGHTS = "model.safetensors"
# The models whose graphs ship with i2v, with the revision whose weights fit each.
DETR, SIGLIP = "facebook/detr-resnet-50", "google/siglip-base-patch16-224"
RESNET = "timm/resnet18.a1_in1k"  # Its first stages are small enough to ship whole.
PINNED = {
    DETR: "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    SIGLIP: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
}
MEGABYTES = {DETR: 167, SIGLIP: 813}


def graph_file(name: str, part: str) -> Path:
    return GRAPHS / f"{name.partition('/')[2]}.{part}.onnx.gz"


def shipped_model(name: str, part: str) -> ModelProto:
    """A graph that ships with i2v, filled with the weights of the model's own file."""
    from i2v_plugins.onnx_weights import with_weights

    weights = model_folder(name, [WEIGHTS], PINNED[name]) / WEIGHTS
    return with_weights(gzip.decompress(graph_file(name, part).read_bytes()), weights)


def model_folder(name: str, files: Sequence[str], revision: str | None = None) -> Path:
    """A local folder as it is; a hub model's files, downloaded unless they are already here."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    def fetch(offline: bool) -> Path:
        patterns = list(files)
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=patterns, local_files_only=offline
            )
        )

    try:
        folder = fetch(offline=True)
        if all(any(folder.glob(pattern)) for pattern in files):
            return folder
    except OSError, ValueError:
        pass
    if name in MEGABYTES:
        log.info(f"Downloading {name}, once: {MEGABYTES[name]} MB.")
    try:
        return fetch(offline=False)
    except Exception as error:  # The hub passes on the errors of its HTTP library.
        raise I2VError(
            f"{name}: cannot be downloaded ({first_line(error)}). "
            "Check the name and the network, or give a local folder."
        ) from error
