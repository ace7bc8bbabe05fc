"""The training commands' work. Each imports torch only when it runs."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.backends import Report, Trainer


class DetectorTrainer(Trainer):
    """Adapts a Faster R-CNN to unlabelled footage."""

    def train(self, folder: Path, config: Path | None, flags: Mapping[str, object]) -> Report:
        from i2v_plugins.adaptation.job import prepare_job
        from i2v_plugins.adaptation.training import train_run

        return train_run(prepare_job(folder, config, flags))


class RelationTrainer(Trainer):
    """Learns relations from labelled still pictures."""

    def train(self, folder: Path, config: Path | None, flags: Mapping[str, object]) -> Report:
        from i2v_plugins.relations.embedding.job import prepare_job
        from i2v_plugins.relations.embedding.trainer import train_run

        return train_run(prepare_job(folder, config, flags))
