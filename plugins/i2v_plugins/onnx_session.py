"""ONNX Runtime sessions on the CPU. Importing i2vcli has switched its telemetry off."""

import logging
import platform
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from i2vcli.backends import Array, I2VError, cache_folder, cache_key, threads


class Session:
    """`optimise` names a level; `save_to` keeps the model as that level leaves it."""

    def __init__(
        self, model: Path | bytes, *, optimise: str = "ENABLE_ALL", save_to: Path | None = None
    ) -> None:
        import onnxruntime as ort

        options = ort.SessionOptions()
        options.log_severity_level = 4  # Faults arrive as exceptions.
        options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, f"ORT_{optimise}")
        # Spinning between runs would take a core from decoding and optical flow.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.intra_op_num_threads = threads()
        if save_to:
            options.optimized_model_filepath = str(save_to)
        source = model if isinstance(model, bytes) else str(model)
        self._session = ort.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        self.inputs = self._session.get_inputs()
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    @classmethod
    def prepared(cls, file: Path) -> Session:
        """Opens a `prepared_file`, which was optimised when it was made."""
        try:
            return cls(file, optimise="DISABLE_ALL")
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise I2VError(f"{file}: the cached export is damaged. Delete it.") from error

    def run(self, *inputs: Array) -> list[Array]:
        """The inputs are in the model's own order."""
        names = (one.name for one in self.inputs)
        return self._session.run(None, dict(zip(names, inputs, strict=True)))


def prepared_file(kind: str, *source: object) -> Path:
    """Where a model lies once it is tuned to this runtime and this processor."""
    import cv2
    import onnxruntime

    machine = (onnxruntime.__version__, platform.machine(), cv2.getCPUFeaturesLine())
    return cache_folder() / kind / f"{cache_key(*source, machine)}.onnx"


@contextmanager
def quiet() -> Iterator[None]:
    """The exporter and the quantiser print advice that is not for our users."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
