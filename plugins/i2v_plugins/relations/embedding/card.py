"""The files of a trained model, in a run's `model` folder."""

from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

CARD, WORDS = "model.json", "words.safetensors"
VISUAL, LANGUAGE, BACKBONE, LSTM = "visual.onnx", "language.onnx", "backbone.onnx", "lstm.onnx"
PATHS = ("toward", "away", "past")  # The LSTM learns these without their gaits.


class Card(BaseModel):
    format: Literal["i2v-relation-model"] = "i2v-relation-model"
    version: Literal[1] = 1
    words: str  # Where language vectors come from.
    phrases: list[str]  # The rows of the stored vectors.
    labels: list[str]
    # For each trained predicate, the score of a typical true case. Labels are sparse, so that is
    # far below 1; dividing by it gives the chance that the relation holds (Elkan and Noto, 2008).
    typical: dict[str, float]
    scale: float
    bias: float
    backbone: str | None = None
    embedder: str | None = None  # An image-text model, which gives appearance in its place.
    detector_side: int | None = None  # Set if the backbone is an adapted detector.
    appearance_size: int = Field(1, validation_alias=AliasChoices("appearance_size", "look_size"))
    dynamic: list[str] = []  # What the LSTM was trained to say.
    distinct_targets: bool = False  # Whether its targets were first made orthogonal.
