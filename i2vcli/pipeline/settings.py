"""The settings of `infer`, and what the presets stand for."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from i2vcli.config import Lowered, RunSettings
from i2vcli.durations import Seconds
from i2vcli.validation import Names, OneOrMore


class Preset(NamedTuple):
    size: int  # The detector's input, as the side of a square of equal area.
    gap_s: float  # Between keyframes.
    budget: float | None  # Pictures of that size that a slow detector may see in a second.
    views_per_s: float = 1.25  # For the image-text model.
    pixels: bool = True
    generous: bool = True  # Whether a short clip is freed of the budget.


PRESETS = {
    "fast": Preset(512, 1.0, 0.3, pixels=False, generous=False),
    "balanced": Preset(640, 0.5, 0.6),
    "accurate": Preset(640, 0.5, None, views_per_s=3.0),
}


class InferSettings(RunSettings):
    preset: Annotated[Literal["fast", "balanced", "accurate"], Lowered] = "balanced"
    every: int | None = Field(None, ge=1, le=1000)
    start: Seconds = 0.0
    end: Seconds | None = None
    began: datetime | None = Field(None, description="When the recording started.")
    fps: float | None = Field(None, ge=0.0001, le=10_000)
    detector: str | None = None
    detector_options: dict[str, object] = {}
    student: OneOrMore[str] = Field([], description="Faster detectors, which it checks.")
    tracker: str = "flow"
    tracker_options: dict[str, object] = {}
    appearance: str = Field(
        "appearance", description="The embedder by which objects are known again."
    )
    pixels: bool | None = Field(None, description="Default: as the preset says.")
    embedder: str | None = Field(None, description="The image-text model.")
    embedder_options: dict[str, object] = {}
    views_per_s: float | None = Field(None, gt=0, le=100)
    fact_options: dict[str, dict[str, object]] = {}
    classes: Names | None = None
    model: Path | None = None
    reasoner: Names = Field(["rules"], min_length=1)
    rules: OneOrMore[Path] = []
    join_tracks: bool = Field(False, description="Whether given fragments are joined.")
    all_relations: bool = False
    format: Annotated[str, Lowered] = "json"

    @model_validator(mode="after")
    def _ends_after_start(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise ValueError("end must come after start")
        return self
