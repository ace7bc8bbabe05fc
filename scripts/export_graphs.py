"""Makes the ONNX graphs that ship with i2v. The large ones keep only their weights' names."""

import gzip
import hashlib

import numpy as np
import torch
from onnx import ModelProto, numpy_helper
from safetensors.numpy import load_file

from i2v_plugins.detectors.exported.export import trace
from i2v_plugins.detectors.exported.preparation import CALIBRATION
from i2v_plugins.detectors.huggingface.network import TransformersNetwork
from i2v_plugins.embedders.appearance import BANDS, CROP
from i2v_plugins.embedders.image_text.towers import trace_tower
from i2v_plugins.hub import DETR, PINNED, RESNET, SIGLIP, WEIGHTS, graph_file, model_folder
from i2v_plugins.onnx_export import to_onnx
from i2v_plugins.onnx_weights import without_weights
from i2v_plugins.timm_models import timm_model
from i2vcli.backends import Array, read_picture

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


class Appearance(torch.nn.Module):
    """Crops (N, H, W, 3) of bytes to the second stage's features of three bands."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = timm_model(RESNET, features_only=True, out_indices=[2]).half().float().eval()
        self.mean, self.spread = (
            255 * torch.tensor(self.stages.pretrained_cfg[key]) for key in ("mean", "std")
        )
        self.middle = torch.hann_window(CROP[0] // 8 + 2, periodic=False)[1:-1]
        self.usual = torch.zeros(1)

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        (maps,) = self.stages(((crops - self.mean) / self.spread).permute(0, 3, 1, 2))
        bands = (maps * self.middle).sum(3).unflatten(2, (BANDS, -1)).mean(3)
        return torch.nn.functional.normalize(bands).flatten(1) - self.usual


def store_appearance() -> None:
    """What all crops share is taken off, as measured on tiles of the calibration pictures."""
    network, (width, height) = Appearance(), CROP
    pictures = [
        read_picture(file).rgb((8 * width, 3 * height)) for file in CALIBRATION.glob("*.jpg")
    ]
    tiles = torch.from_numpy(np.stack(pictures)).unfold(1, height, height).unfold(2, width, width)
    crops = tiles.flatten(0, 2).permute(0, 2, 3, 1).contiguous()
    network.usual = network(crops).mean(0).detach()
    model = to_onnx(network, {"crops": crops[:2]}, (), lists=["crops"])
    graph_file(RESNET, "appearance").write_bytes(gzip.compress(model.SerializeToString(), mtime=0))


def main() -> None:
    store_appearance()
    folder = model_folder(DETR, FILES, PINNED[DETR])
    store(trace(TransformersNetwork(folder, for_export=True)), DETR, "detector")
    for part in ("picture", "text"):
        store(trace_tower(model_folder(SIGLIP, FILES, PINNED[SIGLIP]), part), SIGLIP, part)


if __name__ == "__main__":
    main()
