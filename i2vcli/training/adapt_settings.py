"""The settings of `adapt` and `translate`, and what the presets stand for."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from i2vcli.config import Lowered, RunSettings
from i2vcli.datasets.footage import Footage, plan_clips, sample_footage
from i2vcli.devices import resolve_device
from i2vcli.documents import OneOrMore
from i2vcli.durations import Seconds
from i2vcli.rcb.model import Names

Preset = Annotated[Literal["laptop", "gpu", "paper"], Lowered]


def _plugin_names(value: Any) -> Any:
    names = value.split(",") if isinstance(value, str) else value
    return ["-".join(str(name).replace("_", " ").lower().split()) for name in names]


class TwoDomains(RunSettings):
    """A subclass's `preset_values` fill whatever is not set."""

    preset: Preset | None = Field(None, description="Default: gpu on CUDA, or else laptop.")
    source: Path | None = None
    pictures: Path | None = None
    target: OneOrMore[Path] = []
    start: Seconds = 0.0
    end: Seconds | None = None
    fps: float | None = Field(None, ge=0.0001, le=10_000)
    frames_per_second: float = Field(3.0, gt=0, le=120)
    max_frames: int = Field(4_000, ge=1, le=200_000)
    size: int = Field(600, ge=128, le=2048, description="The shorter side of a picture.")

    def preset_values(self) -> dict[str, Any]:
        raise NotImplementedError

    @model_validator(mode="after")
    def _filled_by_preset(self) -> Self:
        given = set(self.model_fields_set)
        preset = self.preset or ("gpu" if "cuda" in resolve_device(self.device) else "laptop")
        vars(self)["preset"] = preset  # Past __setattr__, which would count them as given.
        vars(self).update({k: v for k, v in self.preset_values().items() if k not in given})
        return self

    def footage(self, *, with_previous: bool = False) -> Footage:
        budget_s = self.max_frames / self.frames_per_second
        clips = plan_clips(self.target, self.fps, self.start, self.end or math.inf, budget_s)
        return sample_footage(clips, self.frames_per_second, self.size, with_previous=with_previous)


class AdaptSettings(TwoDomains):
    base: Annotated[list[str], BeforeValidator(_plugin_names)] = Field(["self-train"], min_length=1)
    base_options: dict[str, Any] = {}
    intermediate: Path | None = None
    propagate: Annotated[Literal["none", "spatial", "both"], Lowered] = "none"
    classes: Names | None = None
    label_map: Path | None = None
    teacher: str | None = Field(None, description="The detector that labels, without a source.")
    init: str | None = None
    backbone: str | None = None
    shape: Literal["light", "paper", "coco"] = "light"
    frozen_stride: Annotated[Literal[2, 4, 8], BeforeValidator(int)] = 2
    augment: Literal["strong", "flip"] = "strong"
    crop: int = Field(512, ge=192, le=2048, description="Of `augment: strong`.")
    average: float = Field(0.998, ge=0, lt=1, description="The decay of the weights' average.")
    optimiser: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = Field(3e-4, gt=0)
    batch: int = Field(8, ge=1, le=256, description="Pictures of each domain, in each process.")
    steps: int = Field(12_000, ge=1)
    report_s: Seconds = Field(5.0, description="Of footage to compare detectors on; 0 for none.")

    @property
    def labelled(self) -> Path | None:
        return self.intermediate or self.source

    def preset_values(self) -> dict[str, Any]:
        values: dict[str, Any] = {"backbone": "resnet50"}
        if self.preset == "laptop":
            values = {"backbone": "resnet18", "size": 352, "crop": 224, "frozen_stride": 4}
            values |= {"batch": 2, "steps": 1_500, "average": 0.99, "max_frames": 600}
            values |= {"learning_rate": 1.5e-4 if self.init else 5e-4}
        elif self.preset == "paper":
            values = {"backbone": "vgg16", "shape": "paper", "augment": "flip", "average": 0.0}
            values |= {"optimiser": "sgd", "learning_rate": 1e-3, "batch": 1, "steps": 80_000}
            values |= {"max_frames": 30_000}
            if "hierarchical" in self.base:
                values |= {"backbone": "resnet101", "learning_rate": 5e-4}
        return values | ({"backbone": None} if self.init else {})


class TranslateSettings(TwoDomains):
    translator: Annotated[str, Lowered] = "cyclegan"
    translator_options: dict[str, Any] = {}
    steps: int = Field(40_000, ge=1)

    def preset_values(self) -> dict[str, Any]:
        laptop = {"size": 352, "max_frames": 600, "steps": 2_000}
        return {"laptop": laptop, "paper": {"steps": 200_000}}.get(self.preset or "", {})
