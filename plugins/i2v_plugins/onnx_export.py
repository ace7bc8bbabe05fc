"""Torch modules as ONNX models, so that using them needs no torch."""

import copy
from collections.abc import Sequence

import torch
from onnx import ModelProto
from torch import Tensor, nn

from i2v_plugins.onnx_session import quiet


def _with_plain_batch_norms(module: nn.Module) -> nn.Module:
    """A copy whose frozen batch norms export as such, so that ONNX Runtime can fold them."""
    module = copy.deepcopy(module)
    for name, layer in list(module.named_modules()):
        if type(layer).__name__.endswith("FrozenBatchNorm2d"):  # Each library has its own.
            plain = nn.BatchNorm2d(len(layer.get_buffer("weight")), vars(layer).get("eps", 1e-5))
            plain.load_state_dict(layer.state_dict(), strict=False)
            module.set_submodule(name, plain)
    return module.eval()


def to_onnx(
    module: nn.Module,
    examples: dict[str, Tensor],
    free_axes: Sequence[int],
    multiple: int = 1,
    lists: Sequence[str] = (),
) -> ModelProto:
    """`free_axes` may have any length that is a `multiple`; in `lists`, the first axis may.

    No weight is folded, so each stays as the module has it.
    """
    dim = torch.export.Dim
    free = {
        axis: multiple * dim(f"strides_{axis}", min=6, max=256) if multiple > 1 else dim.DYNAMIC
        for axis in free_axes
    }
    shapes = tuple({0: dim.DYNAMIC} if name in lists else free for name in examples)
    with quiet():
        program = torch.onnx.export(
            _with_plain_batch_norms(module),
            tuple(examples.values()),
            input_names=list(examples),
            dynamic_shapes=shapes if free or lists else None,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph, weights = program.model.graph, list(program.model.graph.initializers.values())
    graph.inputs.extend(weights)  # The optimiser leaves a weight alone if it is also an input.
    with quiet():
        program.optimize()
    for weight in weights:
        graph.inputs.remove(weight)
        if not weight.uses():
            graph.initializers.pop(weight.name or "", None)
    model = program.model_proto
    # Stack traces would put this machine's paths in the file.
    for part in (
        model.graph,
        *model.graph.node,
        *model.graph.initializer,
        *model.graph.value_info,
        *model.functions,
    ):
        del part.metadata_props[:]
    for function in model.functions:
        for node in function.node:
            del node.metadata_props[:]
    return model
