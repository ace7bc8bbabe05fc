"""The settings of `translate`, and those that `adapt` shares with it."""

import math
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from i2vcli.config import Lowered, RunSettings
from i2vcli.datasets.footage import Clip, Footage, plan_clips, sample_footage
from i2vcli.devices import resolve_device
from i2vcli.durations import Seconds
from i2vcli.validation import OneOrMore

Preset = Annotated[Literal["laptop", "gpu", "paper"], Lowered]


class TwoDomains(RunSettings):
    """A subclass's `preset_values` fill whatever is not set."""

    when_not_stored = {"most_per_second": 0.0}

    preset: Preset | None = Field(None, description="Default: gpu on CUDA, or else laptop.")
    source: Path | None = None
    pictures: Path | None = None
    target: OneOrMore[Path] = []
    start: Seconds = 0.0
    end: Seconds | None = None
    fps: float | None = Field(None, ge=0.0001, le=10_000)
    frames_per_second: float = Field(3.0, gt=0, le=120)
    most_per_second: float = Field(10.0, ge=0, le=120, description="Of short footage.")
    max_frames: int = Field(4_000, ge=1, le=200_000)
    size: int = Field(600, ge=128, le=2048, description="The shorter side of a picture.")

    def preset_values(self) -> dict[str, object]:
        raise NotImplementedError

    @model_validator(mode="after")
    def _filled_by_preset(self) -> Self:
        given = set(self.model_fields_set)
        preset = self.preset or ("gpu" if "cuda" in resolve_device(self.device) else "laptop")
        vars(self)["preset"] = preset  # Past __setattr__, which would count them as given.
        vars(self).update({k: v for k, v in self.preset_values().items() if k not in given})
        return self

    def clips(self) -> list[Clip]:
        budget_s = self.max_frames / self.frames_per_second
        return plan_clips(self.target, self.fps, self.start, self.end or math.inf, budget_s)

    def footage(self, clips: list[Clip] | None = None, **how: bool) -> Footage:
        clips = clips or self.clips()
        affordable = self.max_frames / sum(clip.end_s - clip.start_s for clip in clips)
        rate = max(min(affordable, self.most_per_second), self.frames_per_second)
        return sample_footage(clips, rate, self.size, **how)


class TranslateSettings(TwoDomains):
    translator: Annotated[str, Lowered] = "cyclegan"
    translator_options: dict[str, object] = {}
    steps: int = Field(40_000, ge=1)

    def preset_values(self) -> dict[str, object]:
        laptop: dict[str, object] = {"size": 352, "max_frames": 600, "steps": 2_000}
        paper: dict[str, object] = {"steps": 200_000}
        return {"laptop": laptop, "paper": paper}.get(self.preset or "", {})
