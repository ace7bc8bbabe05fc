"""`train-sgg`: its settings, and the checked inputs of a run."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from i2vcli.config import RunSettings
from i2vcli.datasets.labels import check_pictures, read_annotations, read_labels
from i2vcli.errors import I2VError, UsageError
from i2vcli.graph.model import SceneGraph
from i2vcli.pictures import CheckedPicture, Faults
from i2vcli.pipeline.run import Pipeline
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.tracks.sources import MOT_SUFFIXES, read_all_tracks
from i2vcli.training.runs import check_steps, settle_run
from i2vcli.validation import OneOrMore
from i2vcli.video.container import find_videos
from i2vcli.vocabulary import SHIPPED

log = logging.getLogger("i2v")

MAX_PROBE_RELATIONS = 1_000  # `auto` takes the paper's model for more.
_OF_BOTH = {"method", "embedder", "images", "pictures", "device", "seed"}


class SggSettings(RunSettings):
    method: Literal["auto", "probe", "paper"] = "auto"
    embedder: str | None = Field(None, description="The image-text model that sees the pictures.")
    images: Path | None = None
    pictures: Path | None = None
    videos: OneOrMore[Path] = []
    rules: OneOrMore[Path] = []
    backbone: str | None = None
    detector: Path | None = None
    words: str = "minilm"
    steps: int = Field(2_000, ge=1)
    batch: int = Field(256, ge=2)
    learning_rate: float = Field(4e-3, gt=0)
    language_width: int = Field(256, ge=8, le=8192)
    max_predicates: int = Field(200, ge=1, description="The most frequent are kept.")
    dynamic_steps: int = Field(1_500, ge=0)
    dynamic_from: Literal["auto", "sampled", "simulated"] = "auto"


@dataclass
class SggJob:
    settings: SggSettings
    folder: Path
    pictures: list[CheckedPicture]
    faults: Faults
    rules: RuleBase
    footage: list[SceneGraph]  # Tracks alone: no relation label of a video gets this far.


def prepare_job(folder: Path, config: Path | None, flags: Mapping[str, object]) -> SggJob:
    settings = settle_run(SggSettings, "train_sgg", folder, config, flags)
    if settings.images is None:
        raise UsageError(
            "train-sgg needs labels: i2v train-sgg --images vrd/annotations_train.json -o RUN"
        )
    check_steps(folder, "static", settings.steps)
    rules = load_rules([SHIPPED / "plain", *settings.rules])
    appearances = [settings.backbone, settings.detector, settings.embedder]
    if sum(map(bool, appearances)) > 1:
        raise UsageError("--backbone, --detector and --embedder each give appearance. Choose one.")
    if settings.method == "auto":
        settings.method = "probe" if _suits_probe(settings, settings.images) else "paper"
    need_pixels = any(appearances) or settings.method == "probe"
    pictures, faults = read_labels(settings.images, settings.pictures, need_pixels=need_pixels)
    if not any(picture.relations for picture in pictures):
        counts = "".join(f" {count} {fault}." for fault, count in faults.items())
        raise I2VError(f"{settings.images}: holds no usable relation.{counts} Check the boxes.")
    footage = [graph for path in settings.videos for graph in _footage(path, settings)]
    return SggJob(settings, folder, pictures, faults, rules, footage)


def _suits_probe(settings: SggSettings, labels: Path) -> bool:
    """A handful of pictures that open, and no setting that only the paper's model has."""
    if settings.model_fields_set - _OF_BOTH:
        return False
    labelled = read_annotations(labels)
    if sum(len(picture.relations) for picture in labelled) > MAX_PROBE_RELATIONS:
        return False
    try:
        return bool(check_pictures(labelled, settings.pictures, Faults()))
    except I2VError:
        log.info("The pictures do not open, so only their boxes and labels are learned from.")
        return False


def _footage(path: Path, settings: SggSettings) -> list[SceneGraph]:
    if path.suffix.lower() in (".json", *MOT_SUFFIXES) or (
        path.is_dir() and any(path.rglob("*.json"))
    ):
        graphs = list(read_all_tracks(path).values())
    else:
        pipeline = Pipeline(
            device=settings.device,
            detector=settings.detector and str(settings.detector),
            pixels=False,
        )
        graphs = [pipeline.infer(video) for video in find_videos(path)]
    return [graph.model_copy(update={"relations": []}) for graph in graphs]
