"""Makes the ONNX graphs that ship with i2v. Each keeps only the names of its weights."""

import gzip
import hashlib

from onnx import ModelProto, numpy_helper
from safetensors.numpy import load_file

from i2v_plugins.detectors.exported.export import trace
from i2v_plugins.detectors.huggingface.network import TransformersNetwork
from i2v_plugins.embedders.image_text.towers import trace_tower
from i2v_plugins.hub import DETR, PINNED, SIGLIP, WEIGHTS, graph_file, model_folder
from i2v_plugins.onnx_weights import without_weights
from i2vcli.backends import Array

FILES = ["*.json", WEIGHTS]


def _digest(tensor: Array) -> object:
    return tensor.shape, tensor.dtype, hashlib.sha256(tensor.tobytes()).digest()


def store(model: ModelProto, name: str, part: str) -> None:
    """Weights are matched by their bytes, as transformers renames some while it loads them."""
    stored = load_file(model_folder(name, FILES, PINNED[name]) / WEIGHTS)
    keys = {_digest(tensor): key for key, tensor in stored.items()}
    digests = {one.name: _digest(numpy_helper.to_array(one)) for one in model.graph.initializer}
    sources = {name: keys[digest] for name, digest in digests.items() if digest in keys}
    file = graph_file(name, part)
    file.write_bytes(gzip.compress(without_weights(model, sources), mtime=0))
    print(
        f"{file.name}: {len(sources)} of {len(digests)} initialisers, {file.stat().st_size:,} bytes"
    )


def main() -> None:
    folder = model_folder(DETR, FILES, PINNED[DETR])
    store(trace(TransformersNetwork(folder, for_export=True)), DETR, "detector")
    for part in ("picture", "text"):
        store(trace_tower(model_folder(SIGLIP, FILES, PINNED[SIGLIP]), part), SIGLIP, part)


if __name__ == "__main__":
    main()
