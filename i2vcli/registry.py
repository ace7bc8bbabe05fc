"""Finds plugins through their entry points, and builds them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from pydantic import BaseModel, ValidationError

from i2vcli.errors import I2VError, UsageError, first_line, suggest
from i2vcli.extras import TRAIN_MODULES, MissingExtraError, require_train
from i2vcli.plugin import Plugin
from i2vcli.validation import faults_of


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=f"i2v.{group}")}


@cache
def _completed(plugin: type, kind: type[Plugin]) -> type:
    """A plugin need not inherit from its kind. It then gets the kind's defaults here."""
    if not issubclass(plugin, kind):
        plugin = type(plugin.__name__, (plugin, kind), {"__doc__": plugin.__doc__})
    if not (issubclass(plugin, Plugin) and issubclass(plugin.Options, BaseModel)):
        raise TypeError("its Options must be a pydantic model")
    return plugin


def plugin_class[Kind: Plugin](kind: type[Kind], name: str) -> type[Kind]:
    noun, known = kind.group.removesuffix("s"), installed(kind.group)
    if name not in known:
        raise UsageError(f'unknown {noun} "{name}". {suggest(name, known)}')
    try:
        return _completed(known[name].load(), kind)  # type: ignore[arg-type]
    except Exception as error:  # Importing a plugin can raise anything.
        if isinstance(error, ModuleNotFoundError) and error.name in TRAIN_MODULES:
            raise MissingExtraError.of(name) from error
        raise I2VError(
            f'the {noun} plugin "{name}" does not load: {first_line(error)}. Mend or uninstall it.'
        ) from error


def working[Kind: Plugin](kind: type[Kind]) -> Iterator[tuple[str, type[Kind]]]:
    """The plugins of this kind that load. A broken one breaks only itself."""
    for name in installed(kind.group):
        with suppress(I2VError):
            yield name, plugin_class(kind, name)


def create[Kind: Plugin](
    kind: type[Kind], name: str, options: Mapping[str, object] = {}, **offered: object
) -> Kind:
    """Builds a plugin. Of `offered`, it gets the values that its options have a field for."""
    plugin = plugin_class(kind, name)
    if plugin.needs_train:
        require_train(name)
    fields = plugin.Options.model_fields
    taken = {key: value for key, value in offered.items() if key in fields and value is not None}
    try:
        checked = plugin.Options.model_validate({**taken, **options})
    except ValidationError as error:
        whose = f'options of the {kind.group.removesuffix("s")} "{name}"'
        raise UsageError("\n".join(f"{whose}: {fault}" for _, fault in faults_of(error))) from error
    return plugin(checked)


@dataclass
class PluginReport:
    kind: str
    name: str
    summary: str
    options: list[str]
    works: bool


def describe(kind: type[Plugin]) -> Iterator[PluginReport]:
    for name in sorted(installed(kind.group)):
        try:
            plugin = plugin_class(kind, name)
            if plugin.needs_train:
                require_train(name)
        except MissingExtraError:
            yield PluginReport(kind.group, name, "needs i2v[train]", [], works=False)
        except I2VError as error:
            yield PluginReport(kind.group, name, f"BROKEN: {error}", [], works=False)
        else:
            summary = (plugin.__doc__ or "").strip().partition("\n")[0]
            yield PluginReport(kind.group, name, summary, list(plugin.Options.model_fields), True)
