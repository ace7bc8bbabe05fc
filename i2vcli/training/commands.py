"""`adapt` and `train-sgg`. A trainer plugin of the same name does the work of each."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli import registry
from i2vcli.backends import Report, Trainer

AnyPath = str | Path


def _train(
    command: str, output: AnyPath | None, config: AnyPath | None, flags: Mapping[str, object]
) -> Report:
    folder = Path(output) if output else Path("runs", command)
    return registry.create(Trainer, command).train(folder, Path(config) if config else None, flags)


def adapt(output: AnyPath | None, config: AnyPath | None = None, **flags: object) -> Report:
    """Trains a detector into the run `output`, and returns its report. Takes a config's keys."""
    return _train("adapt", output, config, flags)


def train_sgg(output: AnyPath | None, config: AnyPath | None = None, **flags: object) -> Report:
    """Learns relations into the run `output`, and returns its report. Takes a config's keys."""
    return _train("train-sgg", output, config, flags)
