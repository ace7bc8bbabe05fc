"""Runs a torch detector: through ONNX Runtime on the CPU, and as it is on an accelerator."""

from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from i2v_plugins.detectors.decoding import best_candidates
from i2v_plugins.detectors.exported.card import CARD, EXPORT_VERSION, ModelCard
from i2v_plugins.onnx_session import Session, prepared_file
from i2vcli.backends import (
    Array,
    Detections,
    Detector,
    Frame,
    Options,
    Size,
    areas,
    box_scale,
    corner_boxes,
    progress,
    require_train,
    resolve_device,
    sides,
)

if TYPE_CHECKING:
    from onnx import ModelProto

    from i2v_plugins.detectors.exported.network import Network

ACCELERATOR_BATCH = 8
Run = Callable[[Array], list[Array]]


class DetectorOptions(Options):
    size: int = Field(640, ge=64, le=2048, description="Pixels of a square of this side.")
    min_score: float = Field(0.2, ge=0, le=1)
    int8: bool = True
    fp16: bool = Field(True, description="On CUDA, for the models that are known to take it.")
    runtime: Literal["auto", "torch"] = "auto"
    batch: int | None = Field(None, ge=1, le=64, description="Keyframes at a time, in torch.")
    device: str = "auto"


class ExportedDetector(Detector):
    """A subclass says where its network comes from. `network` is one that is already loaded."""

    knows_only_daylight = False

    def __init__(self, options: DetectorOptions, name: str, network: Network | None = None) -> None:
        self.settings, self.name = options, name
        device = "" if network else resolve_device(options.device)
        if device and (device != "cpu" or options.runtime == "torch"):
            require_train(f"{name} in torch")
            network = self.load_network(for_export=False).to(device)
            if device.startswith("cuda") and options.fp16 and network.works_in_fp16:
                network.half()
            self.batch_size = options.batch or (1 if device == "cpu" else ACCELERATOR_BATCH)
        self.card, self._run = (network.card, network.run) if network else self._load_onnx()
        self.labels, self.even_score = self.card.labels, self.card.even_score
        self.takes_windows = not self.card.fixed_size and device == "cpu"

    def load_network(self, *, for_export: bool) -> Network:
        raise NotImplementedError

    def portable_model(self) -> ModelProto:
        """The network in float, for any machine. By default it is exported from torch."""
        require_train(self.name)
        from i2v_plugins.detectors.exported.export import trace

        return trace(self.load_network(for_export=True))

    def source(self) -> object:
        """Differs whenever the network would."""
        raise NotImplementedError

    def calibration_pictures(self) -> Sequence[Path]:
        """On which int8 is tuned and tested, if not on the fixed ones."""
        return ()

    def class_scores(self, raw: Array) -> Array:
        return raw * [label != "n/a" for label in self.labels]

    def detect(self, frame: Frame) -> Detections:
        return self.detect_batch([frame])[0]

    def detect_batch(self, frames: Sequence[Frame]) -> list[Detections]:
        """The frames are of one size."""
        size, frames = frames[0].size, list(map(self._lit, frames))
        wanted = self.card.input_size(size, self.settings.size)
        if self.card.padding is None:
            pixels = np.stack([frame.rgb(wanted) for frame in frames])
            return self._detect(pixels, size, (0, 0, *size))
        scale = np.divide(wanted, size).min()
        width, height = (max(round(side * scale), 1) for side in size)
        pixels = np.full((len(frames), wanted[1], wanted[0], 3), self.card.padding, np.uint8)
        pixels[:, :height, :width] = [frame.rgb((width, height)) for frame in frames]
        return self._detect(pixels, size, (0, 0, *np.divide(wanted, scale)))

    def detect_window(self, frame: Frame, window: Array, pixels: float) -> Detections:
        scale = (pixels / float(areas(window))) ** 0.5
        scaled = self.card.input_size(frame.size, self.settings.size, scale)
        x1, y1, x2, y2 = corners = self.card.corners(window, scaled)
        part = np.ascontiguousarray(self._lit(frame).rgb(scaled)[None, y1:y2, x1:x2])
        shown = corners / box_scale(scaled) * box_scale(frame.size)
        return self._detect(part, frame.size, shown)[0]

    def at_scale(self, scale: float) -> ExportedDetector:
        """The same network, shown larger or smaller pictures, unless it takes one size only."""
        scaled, side = copy(self), self.card.short_side
        scaled.card = self.card.model_copy(update={"short_side": side and round(scale * side)})
        scaled.settings = self.settings.model_copy(
            update={"size": round(scale * self.settings.size)}
        )
        return scaled

    def _lit(self, frame: Frame) -> Frame:
        if self.card.brightens:
            return frame.cleared()
        return frame.brightened() if self.knows_only_daylight else frame

    def _detect(self, pixels: Array, size: Size, shown: ArrayLike) -> list[Detections]:
        """`pixels` (B, H, W, 3) show the box `shown` of frames of this size."""
        box = np.asarray(shown)
        return [
            best_candidates(
                self.class_scores(raw),
                corner_boxes(boxes) * np.tile(sides(box), 2) + np.tile(box[:2], 2),
                size,
                self.settings.min_score,
                self.card.nms_iou,
            )
            for raw, boxes in zip(*self._run(pixels), strict=True)
        ]

    def _load_onnx(self) -> tuple[ModelCard, Run]:
        model_path = self.prepared_file()
        if not model_path.is_file():
            from i2v_plugins.detectors.exported.preparation import prepare

            model = self.portable_model()
            with progress("Preparing the detector, once", None):
                prepare(model, model_path, self.calibration_pictures(), int8=self.settings.int8)
        session = Session.prepared(model_path)
        return ModelCard.model_validate_json(session.metadata[CARD]), session.run

    def prepared_file(self) -> Path:
        return prepared_file("detectors", EXPORT_VERSION, self.source(), self.settings.int8)
