"""ONNX Runtime sessions on the CPU."""

import os
from pathlib import Path
from typing import Any

import i2vcli  # noqa: F401 - switches ONNX Runtime's telemetry off before it is imported


def cpu_session(
    model: Path | bytes, *, optimise: str = "ENABLE_ALL", save_to: Path | None = None
) -> Any:
    """`optimise` names a level; `save_to` keeps the model as that level leaves it."""
    import onnxruntime as ort

    options = ort.SessionOptions()
    options.log_severity_level = 4  # Faults arrive as exceptions.
    options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, f"ORT_{optimise}")
    # Spinning between runs would take a core from decoding and optical flow.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # Ray sets it for each job.
        options.intra_op_num_threads = int(threads)
    elif hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) != os.cpu_count():
        options.intra_op_num_threads = len(os.sched_getaffinity(0))
    if save_to:
        options.optimized_model_filepath = str(save_to)
    source = model if isinstance(model, bytes) else str(model)
    return ort.InferenceSession(source, options, providers=["CPUExecutionProvider"])
