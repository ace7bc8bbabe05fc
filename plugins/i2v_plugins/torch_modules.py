"""Lets a module load the weights that were saved under its layers' earlier names."""

from collections.abc import Mapping

from torch import Tensor, nn


def rename_on_load(module: nn.Module, names: Mapping[str, str]) -> None:
    """`names` maps each earlier prefix to today's."""

    def renamed(_: nn.Module, state: dict[str, Tensor], prefix: str, *__: object) -> None:
        for earlier, name in names.items():
            for key in [key for key in state if key.startswith(prefix + earlier)]:
                state[prefix + name + key.removeprefix(prefix + earlier)] = state.pop(key)

    module.register_load_state_dict_pre_hook(renamed)
