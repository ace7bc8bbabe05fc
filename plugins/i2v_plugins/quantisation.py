"""What this processor can compute in int8."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from i2v_plugins.onnx_session import Session


def overflows(weight: int) -> bool:
    """Whether this processor gets an int8 convolution wrong, at weights this large.

    Those without VNNI do at 8 bits, and only in bright places, which test pictures can miss.
    """
    channels = 64
    constants = {
        "one": np.float32(1),
        "zero": np.uint8(0),
        "weights": np.full((channels, channels, 1, 1), weight, np.int8),
        "signed_zero": np.int8(0),
        "step": np.float32(channels * weight * 255 / 200),  # So the right answer is 200.
    }
    inputs = ["x", "one", "zero", "weights", "one", "signed_zero", "step", "zero"]
    ends = [[helper.make_tensor_value_info(n, onnx.TensorProto.UINT8, None)] for n in "xy"]
    stored = [numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items()]
    node = helper.make_node("QLinearConv", inputs, ["y"])
    graph = helper.make_graph([node], "probe", ends[0], ends[1], stored)
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    bright = np.full((1, channels, 8, 8), 255, np.uint8)
    return bool((Session(model.SerializeToString()).run(bright)[0] != 200).any())
