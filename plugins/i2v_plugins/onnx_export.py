"""Torch modules as ONNX models, so that using them needs no torch."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn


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


def to_onnx(
    module: nn.Module,
    examples: dict[str, Tensor],
    free_axes: Sequence[int],
    multiple: int = 1,
    lists: Sequence[str] = (),
) -> bytes:
    """`free_axes` may have any length that is a `multiple`; in `lists`, the first axis may."""
    dim = torch.export.Dim
    free = {
        axis: multiple * dim(f"cells_{axis}", min=6, max=256) if multiple > 1 else dim.DYNAMIC
        for axis in free_axes
    }
    shapes = tuple({0: dim.DYNAMIC} if name in lists else free for name in examples)
    with quiet():
        program = torch.onnx.export(
            module.eval(),
            tuple(examples.values()),
            input_names=list(examples),
            dynamic_shapes=shapes if free else None,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:  # Stack traces would put this machine's paths in the file.
        del node.metadata_props[:]
    return model.SerializeToString()
