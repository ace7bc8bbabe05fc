"""The training commands' work. Each imports torch only when it runs."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.backends import Report, Trainer, require_train


class DetectorTrainer(Trainer):
    """Adapts a Faster R-CNN to unlabelled footage."""

    def train(self, folder: Path, config: Path | None, flags: Mapping[str, object]) -> Report:
        from i2v_plugins.adaptation.job import prepare_job
        from i2v_plugins.adaptation.training import train_run

        return train_run(prepare_job(folder, config, flags))


class RelationTrainer(Trainer):
    """Learns relations from labelled still pictures."""

    needs_train = False

    def train(self, folder: Path, config: Path | None, flags: Mapping[str, object]) -> Report:
        from i2v_plugins.relations.job import prepare_job
        from i2v_plugins.relations.probe_trainer import train_probe

        if (job := prepare_job(folder, config, flags)).settings.method == "probe":
            return train_probe(job)
        require_train("the paper's relation model")
        from i2v_plugins.relations.embedding.trainer import train_run

        return train_run(job)
