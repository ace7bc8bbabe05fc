"""Detection models of the transformers library: DETR, RT-DETR, D-FINE and their kin."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from i2v_plugins.detectors.exported.detector import DetectorOptions, ExportedDetector
from i2v_plugins.hub import PINNED, model_folder, shipped_model
from i2vcli.backends import Array, file_stamps

if TYPE_CHECKING:
    from onnx import ModelProto

    from i2v_plugins.detectors.exported.network import Network


class HuggingFaceDetector(ExportedDetector):
    """A transformers detection model, by its hub name or from a folder."""

    files: tuple[str, ...] = ("config.json", "preprocessor_config.json", "model*.safetensors*")
    knows_only_daylight = True
    claims_last = True  # Every owner/model could be a hub name.

    class Options(DetectorOptions):
        model: str = "facebook/detr-resnet-50"
        revision: str | None = None

    @staticmethod
    def claims(source: str) -> bool:
        if Path(source).exists():
            return Path(source, "config.json").is_file()
        # A folder here that is named like the owner points to a mistyped path.
        return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", source)) and not Path(source).parent.is_dir()

    def __init__(self, options: Options) -> None:
        self.model = options.model
        self.revision = options.revision or PINNED.get(self.model)
        super().__init__(options, self.model)

    def folder(self) -> Path:
        return model_folder(self.model, self.files, self.revision)

    def load_network(self, *, for_export: bool) -> Network:
        from i2v_plugins.detectors.huggingface.network import TransformersNetwork

        return TransformersNetwork(self.folder(), for_export=for_export)

    def portable_model(self) -> ModelProto:
        if self.revision != PINNED.get(self.model, ""):
            return super().portable_model()
        return shipped_model(self.model, "detector")

    def class_scores(self, raw: Array) -> Array:
        """Half a cat and half a dog is surely an object, so the likeliest class gets both."""
        scores = super().class_scores(raw)
        if (scores.sum(axis=1) <= 1.001).all() and scores.shape[1] > 1:  # They are a softmax.
            both = np.partition(scores, -2, axis=1)[:, -2:].sum(axis=1)
            scores[np.arange(len(scores)), scores.argmax(axis=1)] = both.clip(max=1)
        return scores

    def source(self) -> object:
        if (folder := Path(self.model)).is_dir():
            return file_stamps(sorted(path for name in self.files for path in folder.glob(name)))
        return self.model, self.revision
