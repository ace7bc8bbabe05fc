"""A trained probe, and its file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from i2v_plugins.facts.actions.performance import FAINT, Performance
from i2v_plugins.facts.timing import smoothed
from i2vcli.backends import (
    SCENE,
    Action,
    I2VError,
    Lexicon,
    Objects,
    Views,
    read_json,
    sigmoid,
    understood,
)

FILE = "probe.json"
SMOOTHING_S = 0.5


class LearnedAction(BaseModel, allow_inf_nan=False):
    who: str
    verb: str
    thing: str | None
    weights: list[float]
    bias: float


class ProbeFile(BaseModel):
    format: Literal["i2v-probe"] = "i2v-probe"
    version: Literal[1] = 1
    embedder: str
    actions: list[LearnedAction]


@dataclass
class Probe:
    run: Path
    stored: ProbeFile

    @staticmethod
    def file_in(run: Path | None) -> Path | None:
        return next(filter(Path.is_file, [run / "model" / FILE, run / FILE] if run else ()), None)

    @classmethod
    def of_run(cls, run: Path | None) -> Self | None:
        """None if the run holds another kind of model."""
        if run is None or (file := cls.file_in(run)) is None:
            return None
        with understood(file, "from `i2v train-sgg`"):
            return cls(run, ProbeFile.model_validate(read_json(file)))

    @property
    def actions(self) -> list[Action]:
        return [Action(one.who, one.verb, one.thing, []) for one in self.stored.actions]

    def checked(self, views: Views | None) -> Views:
        if views is None or not (views.regions or views.crops.read_frames):
            raise I2VError(
                f"{self.run}: needs pixels, but has neither the video nor stored embeddings. "
                "Give the video, and leave out --no-pixels."
            )
        if views.embedder.key != (name := self.stored.embedder):
            raise I2VError(f"{self.run}: was trained on another model. Add --embedder {name}.")
        return views

    def recognise(self, objects: Objects, views: Views, lexicon: Lexicon) -> Iterator[Performance]:
        learned = list(zip(self.actions, self.stored.actions, strict=True))
        for seen in views.of(objects):
            label, vectors = objects.labels[seen.row], views.vectors(seen.views)
            vectors = smoothed(vectors, seen.positions, SMOOTHING_S / objects.clock.step_s)
            for action, layer in learned:
                if len(layer.weights) != vectors.shape[1]:
                    raise I2VError(f"{self.run}: its weights do not fit. Train it again.")
                if label != SCENE and lexicon.is_a(label, action.who):
                    chances = sigmoid(vectors @ np.array(layer.weights) + layer.bias)
                    if chances.max() > FAINT:
                        yield Performance(action, seen, chances)
