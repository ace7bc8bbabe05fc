"""A run folder: the resolved config, checkpoints, metrics and plots."""

import io
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ruamel.yaml import YAML
from safetensors import SafetensorError, safe_open

from i2vcli.config import RunSettings, absolute_paths, checked, load_settings
from i2vcli.documents import read_yaml
from i2vcli.errors import UsageError
from i2vcli.files import write_text
from i2vcli.ownership import OutputGuard

CONFIG = "config.yaml"
MAY_CHANGE = {"steps", "device"}
FIRST_KEYS, LEAST_KEYS = ["version", "device", "seed"], 15


def _is_run(folder: Path) -> bool:
    """A user's own config.yaml is not a run's, which spells out every setting from the first."""
    data = read_yaml(folder / CONFIG).data if (folder / CONFIG).is_file() else None
    return isinstance(data, dict) and list(data)[:3] == FIRST_KEYS and len(data) >= LEAST_KEYS


def settle_run[Settings: RunSettings](
    model: type[Settings],
    command: str,
    folder: Path,
    config: str | Path | None,
    flags: Mapping[str, object],
) -> Settings:
    """The settings of a new run, or those stored in a run that is taken up again."""
    given = load_settings(model, command, Path(config) if config else None, flags)
    given = absolute_paths(model, given)
    if not _is_run(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            raise UsageError(f"{folder}: exists, and is not a run. Name a new folder with -o.")
        return checked(model, given)
    OutputGuard([]).check_addition(folder / CONFIG)
    stored = load_settings(model, command, folder / CONFIG, {}, local=False)
    stored = model.when_not_stored | stored
    before, settings = checked(model, stored), checked(model, stored | given)
    for key in model.model_fields.keys() - MAY_CHANGE:
        if getattr(before, key) != getattr(settings, key):
            raise UsageError(
                f"{folder}: was made with {key} = {getattr(before, key)}, not "
                f"{getattr(settings, key)}. Only steps and device may change; name a new folder."
            )
    return settings


def check_steps(folder: Path, stage: str, steps: int) -> None:
    """Before the stored config is replaced: a run cannot be made shorter than it already is."""
    path = folder / f"{stage}.safetensors"
    with suppress(OSError, SafetensorError), safe_open(path, "numpy") as stored:
        if (done := int(stored.get_tensor("step"))) > steps:
            raise UsageError(f"{folder}: has already run {done} steps. Ask for as many, or more.")


def store_config(settings: RunSettings, folder: Path) -> None:
    text = io.StringIO()
    YAML().dump({"version": 1} | settings.model_dump(mode="json"), text)
    write_text(folder / CONFIG, text.getvalue())


def store_report(report: Mapping[str, object], folder: Path) -> None:
    write_text(folder / "report.json", json.dumps(report, indent=1, ensure_ascii=False) + "\n")
