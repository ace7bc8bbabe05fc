"""A trained probe, and its file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from i2v_plugins.facts.actions.performance import FAINT, Performance
from i2v_plugins.facts.timing import smoothed
from i2vcli.backends import (
    Action,
    Array,
    I2VError,
    Lexicon,
    Objects,
    Views,
    read_json,
    sigmoid,
    softmax,
    understood,
)

FILE = "probe.json"
SMOOTHING_S = 0.3
BASELINE = 0.7  # The share of an action's lowest logit that is put down to the place.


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
        if views is None or not views.has_pixels:
            raise I2VError(
                f"{self.run}: needs pixels, but has neither the video nor stored embeddings. "
                "Give the video, and leave out --no-pixels."
            )
        if views.embedder.key != (name := self.stored.embedder):
            raise I2VError(f"{self.run}: was trained on another model. Add --embedder {name}.")
        return views

    def recognise(
        self, objects: Objects, views: Views, lexicon: Lexicon, family_chances: Mapping[int, Array]
    ) -> Iterator[Performance]:
        """`family_chances` are by row: how well the captions of the learned actions' families fit.

        In a new place, a probe's scores shift all together. It still tells which of its actions
        is done, so the captions may vouch that one of them is.
        """
        weights = [layer.weights for layer in self.stored.actions]
        biases, actions = [layer.bias for layer in self.stored.actions], self.actions
        for seen in views.of(objects):
            label, vectors = objects.labels[seen.row], views.vectors(seen.views)
            if {len(own) for own in weights} - {vectors.shape[1]}:
                raise I2VError(f"{self.run}: its weights do not fit. Train it again.")
            if not (own := [n for n, one in enumerate(actions) if lexicon.is_a(label, one.who)]):
                continue
            vectors = smoothed(vectors, seen.positions, SMOOTHING_S / objects.clock.step_s)
            logits = (vectors @ np.transpose(weights) + biases)[:, own]
            chances = sigmoid(logits)
            if len(own) > 1 and seen.row in family_chances:
                which = softmax(logits - BASELINE * logits.min(axis=0))
                chances = np.maximum(chances, family_chances[seen.row][:, None] * which)
            for column in np.flatnonzero(chances.max(axis=0) > FAINT):
                yield Performance(actions[own[column]], seen, chances[:, column])
