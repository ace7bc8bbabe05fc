"""ONNX graphs that are stored without their weights, and filled from a safetensors file."""

from collections.abc import Mapping
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from safetensors import SafetensorError, safe_open

from i2vcli.backends import I2VError, first_line


def without_weights(model: onnx.ModelProto, sources: Mapping[str, str]) -> bytes:
    """`sources` gives, by an initialiser's name, the tensor of the file that will fill it."""
    for initialiser in model.graph.initializer:
        if source := sources.get(initialiser.name):
            initialiser.ClearField("raw_data")
            initialiser.doc_string = source
    return model.SerializeToString()


def with_weights(graph: bytes, weights: Path) -> onnx.ModelProto:
    try:
        model = onnx.load_model_from_string(graph)
        with safe_open(weights, "numpy") as stored:
            for initialiser in model.graph.initializer:
                if source := initialiser.doc_string:
                    tensor = numpy_helper.from_array(stored.get_tensor(source), initialiser.name)
                    if (tensor.dims, tensor.data_type) != (initialiser.dims, initialiser.data_type):
                        raise ValueError(f"{source} has another shape")
                    initialiser.CopyFrom(tensor)
    except (DecodeError, OSError, SafetensorError, ValueError) as error:
        raise I2VError(f"{weights}: its weights are damaged ({first_line(error)}).") from error
    return model
