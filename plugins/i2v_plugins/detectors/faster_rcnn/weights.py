"""Saving and loading a trained detector."""

import base64
import gzip
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from i2v_plugins.detectors.exported.card import EXPORT_VERSION
from i2v_plugins.detectors.exported.export import trace
from i2v_plugins.detectors.faster_rcnn.card import GRAPH, WEIGHTS, read_card, weights_file
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2v_plugins.onnx_weights import without_weights
from i2vcli.backends import I2VError, cache_folder, cache_key, first_line, write_bytes


def save_detector(network: FasterRcnn, run: Path) -> None:
    """The file also holds the network's ONNX graph, so that it runs without torch."""
    tensors = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    card = network.run_card.model_dump_json()
    graph = base64.b64encode(gzip.compress(_graph(network, card), mtime=0)).decode()
    write_bytes(run / WEIGHTS, save(tensors, {"card": card, GRAPH: graph}))


def _graph(network: FasterRcnn, card: str) -> bytes:
    """It holds no weights, so the slow export is kept for the next run of the same card."""
    file = cache_folder() / "graphs" / cache_key(EXPORT_VERSION, torch.__version__, card)
    if not file.is_file():
        model = trace(network.cpu().eval())
        write_bytes(file, without_weights(model, {name: name for name in network.state_dict()}))
    return file.read_bytes()


def load_detector(run: Path) -> FasterRcnn:
    network = FasterRcnn(read_card(run))
    try:
        network.load_state_dict(load_file(weights_file(run)))
    except (RuntimeError, SafetensorError) as error:
        raise I2VError(f"{run}: its weights are damaged ({first_line(error)}).") from error
    return network.eval()
