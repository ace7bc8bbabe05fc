"""Settings of a run: `./i2v.yaml`, then `--config`, then flags; the later wins."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from pydantic import BeforeValidator, Field, ValidationError

from i2vcli.documents import Document, read_yaml
from i2vcli.errors import I2VError, UsageError
from i2vcli.validation import Place, Strict, faults_of, key_name

LOCAL_CONFIG = Path("i2v.yaml")
COMMANDS = ("infer", "train_sgg", "adapt", "translate")
# Keys that hold a name, or else a path.
NAME_OR_PATH = ("detector", "student", "embedder", "teacher", "init", "backbone", "words")
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class RunSettings(Strict):
    """What every run command takes."""

    # For keys that runs of earlier releases lack: the values that they were made with.
    when_not_stored: ClassVar[dict[str, object]] = {}

    version: int = Field(1, ge=1, le=1, exclude=True)
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    seed: int = Field(0, ge=0, lt=2**32)


def checked[Model: Strict](model: type[Model], values: Mapping[str, object]) -> Model:
    """Settings given in Python or as flags."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise UsageError("\n".join(message for _, message in faults_of(error))) from error


def load_settings(
    model: type[RunSettings],
    command: str,
    config: Path | None,
    flags: Mapping[str, object],
    *,
    local: bool = True,
) -> dict[str, object]:
    """The keys that the files and flags set for this command; a flag of None sets nothing."""
    values: dict[str, object] = {}
    for path in (LOCAL_CONFIG if local and LOCAL_CONFIG.is_file() else None, config):
        if path is not None:
            values |= _file_values(model, command, read_yaml(path))
    return values | {key: value for key, value in flags.items() if value is not None}


def _file_values(model: type[RunSettings], command: str, document: Document) -> dict[str, object]:
    """Top-level keys, then those under the command's own name, so one file serves them all."""
    parts: list[tuple[Place, object]] = [((), document.data)]
    if isinstance(document.data, dict):
        keys = {key_name(key): value for key, value in document.data.items()}
        shared = {key: value for key, value in keys.items() if key not in COMMANDS}
        parts = [((), shared), ((command,), keys.get(command) or {})]
    values: dict[str, object] = {}
    for place, part in parts:
        try:
            settings = model.model_validate(part)
        except ValidationError as error:
            document.faults += [
                f"{document.where(place + at)}: {message}" for at, message in faults_of(error)
            ]
        else:
            values |= {key: getattr(settings, key) for key in settings.model_fields_set}
    if document.faults:
        raise I2VError("\n".join(document.faults))
    return {key: _beside(document.path.parent, key, value) for key, value in values.items()}


def _beside(folder: Path, key: str, value: object) -> object:
    """Paths in a config count from its folder, so that it works from anywhere."""
    if isinstance(value, list):
        return [_beside(folder, key, item) for item in value]
    if isinstance(value, Path):
        return folder / value.expanduser()
    if key in NAME_OR_PATH and isinstance(value, str) and value and (folder / value).exists():
        return str(folder / value)
    return value


def absolute_paths(model: type[RunSettings], values: dict[str, object]) -> dict[str, object]:
    """So that a run that was moved, or a worker elsewhere, still finds the files."""

    def absolute(key: str, value: object) -> object:
        if isinstance(value, list):
            return [absolute(key, item) for item in value]
        if not isinstance(value, str | Path) or key not in model.model_fields:
            return value
        if "Path" in str(model.model_fields[key].annotation):
            return Path(value).resolve()
        return str(Path(value).resolve() if key in NAME_OR_PATH and Path(value).exists() else value)

    return {key: absolute(key, value) for key, value in values.items()}
