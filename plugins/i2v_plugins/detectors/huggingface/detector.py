"""Runs a Hugging Face detector: ONNX Runtime on the CPU, torch on an accelerator."""

import hashlib
import platform
import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from i2v_plugins.detectors.huggingface.card import ModelCard
from i2v_plugins.hub import cache_folder, model_folder
from i2v_plugins.onnx_session import cpu_session
from i2vcli.backends import Detections
from i2vcli.devices import resolve_device
from i2vcli.documents import Strict
from i2vcli.errors import I2VError
from i2vcli.graph.boxes import Array, clipped, corner_boxes
from i2vcli.video.frame import Frame

EXPORT_VERSION = 1  # Raise it when an export would come out differently.
MODEL_FILES = ("config.json", "preprocessor_config.json", "model*.safetensors*")
Run = Callable[[Array], list[Array]]


class HuggingFaceDetector:
    """A transformers detection model, by its hub name or from a folder."""

    class Options(Strict):
        model: str = "facebook/detr-resnet-50"
        revision: str | None = None
        size: int = Field(640, ge=64, le=2048, description="Pixels of a square of this side.")
        min_score: float = Field(0.2, ge=0, le=1)
        int8: bool = True
        runtime: Literal["auto", "torch"] = "auto"
        device: str = "auto"

    @staticmethod
    def claims(source: str) -> bool:
        if Path(source).exists():
            return Path(source, "config.json").is_file()
        return re.fullmatch(r"\w[\w.-]*/[\w.-]+", source) is not None

    def __init__(self, options: Options) -> None:
        self.options = options
        device = resolve_device(options.device)
        on_onnx = device == "cpu" and options.runtime == "auto"
        self.card, self._run = self._load_onnx() if on_onnx else self._load_torch(device)
        self.labels, self.even_score = self.card.labels, self.card.even_score
        self._named = np.array([label != "n/a" for label in self.labels])

    def detect(self, frame: Frame) -> Detections:
        pixels = frame.rgb(self.card.input_size(frame.size, self.options.size))
        scores, boxes = self._run(pixels[None])
        scores = scores * self._named
        boxes = clipped(corner_boxes(boxes) * (frame.size * 2), *frame.size)
        found = Detections(boxes, scores.max(axis=1), scores.argmax(axis=1))
        return found[found.scores >= self.options.min_score]

    def _folder(self) -> Path:
        return model_folder(self.options.model, MODEL_FILES, self.options.revision)

    def _load_torch(self, device: str) -> tuple[ModelCard, Run]:
        from i2v_plugins.detectors.huggingface.network import Network

        network = Network(self._folder()).to(device)
        return network.card, network.run

    def _load_onnx(self) -> tuple[ModelCard, Run]:
        model_path = cache_folder() / "detectors" / f"{self._cache_key()}.onnx"
        card_path = model_path.with_suffix(".json")
        if not (model_path.is_file() and card_path.is_file()):
            from i2v_plugins.detectors.huggingface.export import export

            export(self._folder(), model_path, card_path, int8=self.options.int8)
        try:
            card = ModelCard.model_validate_json(card_path.read_bytes())
            session = cpu_session(model_path, optimise="DISABLE_ALL")  # Done at export.
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise I2VError(f"{model_path}: the cached export is damaged. Delete it.") from error
        return card, lambda pixels: session.run(None, {"pixels": pixels})

    def _cache_key(self) -> str:
        """An export is tuned to the runtime and the processor, so they are part of its name."""
        import onnxruntime

        options, folder = self.options, Path(self.options.model)
        source: object = (options.model, options.revision)
        if folder.is_dir():
            files = sorted(path for name in MODEL_FILES for path in folder.resolve().glob(name))
            source = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        machine = (onnxruntime.__version__, platform.machine(), cv2.getCPUFeaturesLine())
        key = repr((EXPORT_VERSION, source, options.int8, machine))
        return hashlib.sha256(key.encode()).hexdigest()[:24]
