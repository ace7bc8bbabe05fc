"""A run of `i2v adapt` as a detector."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from i2v_plugins.detectors.exported.detector import DetectorOptions, ExportedDetector
from i2v_plugins.detectors.faster_rcnn.card import (
    CALIBRATION,
    WEIGHTS,
    read_card,
    read_graph,
    weights_file,
)
from i2vcli.backends import file_stamps

if TYPE_CHECKING:
    from onnx import ModelProto

    from i2v_plugins.detectors.exported.network import Network

log = logging.getLogger("i2v")


class AdaptedDetector(ExportedDetector):
    """The Faster R-CNN of a run of `i2v adapt`."""

    class Options(DetectorOptions):
        model: Path

    @staticmethod
    def claims(source: str) -> bool:
        path = Path(source)
        return path.name == WEIGHTS or any((path / n).is_file() for n in (WEIGHTS, "config.yaml"))

    def __init__(self, options: Options) -> None:
        self.run = options.model
        log.info(f"{self.run} knows: {', '.join(read_card(self.run).labels)}.")
        super().__init__(options, str(self.run))

    def load_network(self, *, for_export: bool) -> Network:
        from i2v_plugins.detectors.faster_rcnn.weights import load_detector

        return load_detector(self.run)

    def portable_model(self) -> ModelProto:
        from i2v_plugins.onnx_weights import with_weights

        graph = read_graph(self.run)
        return with_weights(graph, weights_file(self.run)) if graph else super().portable_model()

    def calibration_pictures(self) -> Sequence[Path]:
        return sorted(weights_file(self.run).parent.glob(CALIBRATION.format("*")))

    def source(self) -> object:
        return file_stamps([weights_file(self.run), *self.calibration_pictures()])
