"""Tunes a tower to this machine."""

from pathlib import Path
from tempfile import TemporaryDirectory

from onnx import ModelProto
from onnxruntime.quantization import quantize_dynamic

from i2v_plugins.onnx_session import Session, quiet
from i2v_plugins.quantisation import overflows
from i2vcli.backends import replacing


def prepare(model: ModelProto, path: Path, *, int8: bool) -> None:
    with TemporaryDirectory() as scratch, quiet():
        source = Path(scratch, "float.onnx")
        Session(model.SerializeToString(), optimise="ENABLE_BASIC", save_to=source)
        model.Clear()  # It is hundreds of megabytes.
        if int8:
            settings = {"per_channel": True, "reduce_range": overflows(127)}
            quantize_dynamic(source, source, ["MatMul"], **settings)
        with replacing(path) as partial:
            Session(source, save_to=partial)
