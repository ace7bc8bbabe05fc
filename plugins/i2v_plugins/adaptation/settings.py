"""The settings of `adapt`, and what the presets stand for."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from i2vcli import registry
from i2vcli.backends import Adapter
from i2vcli.config import Lowered
from i2vcli.durations import Seconds
from i2vcli.training.settings import TwoDomains
from i2vcli.validation import Names

DEFAULT_BACKBONE, NO_TEACHER = "default", "none"


def _plugin_names(value: object) -> object:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return value
    return ["-".join(str(name).replace("_", " ").lower().split()) for name in names]


class AdaptSettings(TwoDomains):
    when_not_stored = TwoDomains.when_not_stored | {"imitate": 0.0, "brighten": False}

    base: Annotated[list[str], BeforeValidator(_plugin_names)] = Field(["self-train"], min_length=1)
    base_options: dict[str, object] = {}
    intermediate: Path | None = None
    propagate: Annotated[Literal["none", "spatial", "both"], Lowered] = "none"
    classes: Names | None = None
    label_map: Path | None = None
    teacher: str | None = Field(None, description="The detector that labels the footage, or none.")
    init: str | None = None
    backbone: str | None = None
    shape: Literal["light", "paper", "coco"] = "light"
    frozen_stride: Annotated[Literal[2, 4, 8, 16], BeforeValidator(int)] = 2
    augment: Literal["strong", "flip"] = "strong"
    imitate: float = Field(0.0, ge=0, le=1, description="The share of stills that get its look.")
    brighten: bool = Field(
        False, description="Whether dark or hazy frames are cleared, in training and after."
    )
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

    def preset_values(self) -> dict[str, object]:
        is_default_method = "self-train" in self.base
        knows_coco = is_default_method and self.teacher != NO_TEACHER
        values: dict[str, object] = {"backbone": DEFAULT_BACKBONE if knows_coco else "resnet50"}
        if self.preset == "laptop":
            values = {"backbone": "resnet18", "size": 352, "crop": 224, "frozen_stride": 4}
            values |= {"batch": 2, "steps": 1_500, "average": 0.99, "max_frames": 600}
            values |= {"learning_rate": 1.5e-4 if self.init else 5e-4}
            is_free = not self.init and self.backbone in (None, DEFAULT_BACKBONE)
            if knows_coco and is_free and len(self.base) == 1:
                values |= {"backbone": DEFAULT_BACKBONE, "frozen_stride": 16}
                values |= {} if self.labelled else {"steps": 800}
        elif self.preset == "paper":
            values = {"backbone": "vgg16", "shape": "paper", "augment": "flip", "average": 0.0}
            values |= {"optimiser": "sgd", "learning_rate": 1e-3, "batch": 1, "steps": 80_000}
            values |= {"max_frames": 30_000}
            for name in self.base:
                values |= registry.plugin_class(Adapter, name).paper_settings
        if is_default_method and self.preset != "paper":
            values |= {"imitate": 0.7, "brighten": True}
        return values | ({"backbone": None} if self.init else {})
