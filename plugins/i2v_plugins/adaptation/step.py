"""What a method of adaptation is given: once, and at each step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from i2v_plugins.adaptation.batches import GREY, Batch, View
from i2v_plugins.adaptation.job import AdaptJob
from i2v_plugins.detectors.exported.card import STRIDE, padded_to_stride
from i2v_plugins.detectors.exported.detector import DetectorOptions, ExportedDetector
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn, Features
from i2v_plugins.detectors.faster_rcnn.targets import Truth


@dataclass
class Setup:
    job: AdaptJob
    network: FasterRcnn
    average: FasterRcnn  # The moving average of the network's weights.


def as_detector(network: FasterRcnn) -> ExportedDetector:
    return ExportedDetector(DetectorOptions(min_score=0.05), "the student", network)


def lowest_stride(job: AdaptJob, wanted: int) -> int:
    """Aligning a frozen map would teach the detector nothing, so the next one up stands in."""
    return max(wanted, 2 * job.settings.frozen_stride)


class Step:
    """Each pass is made when it is first asked for, and shared between methods."""

    def __init__(self, number: int, network: FasterRcnn, batch: Batch) -> None:
        self.number, self.network, self.batch = number, network, batch

    @cached_property
    def source(self) -> Features:
        return self.learn(self.batch.source)

    @cached_property
    def target(self) -> Features:
        return self.network.extract(self._pixels(self.batch.target))

    def learn(self, views: list[View]) -> Features:
        most = max(1, *(len(view.classes) for view in views))
        boxes, classes = (
            np.zeros((len(views), most, 4), np.float32),
            np.full((len(views), most), -1),
        )
        for n, view in enumerate(views):
            boxes[n, : len(view.classes)], classes[n, : len(view.classes)] = (
                view.boxes,
                view.classes,
            )
        truth = Truth(*(torch.from_numpy(one).to(self.network.device) for one in (boxes, classes)))
        return self.network.learn(self._pixels(views), truth)

    def _pixels(self, views: list[View]) -> Tensor:
        largest = [max(view.pixels.shape[axis] for view in views) for axis in (0, 1)]
        sides = [padded_to_stride(-(-side // STRIDE) * STRIDE) for side in largest]
        padded = np.full((len(views), *sides, 3), GREY, np.uint8)
        for canvas, view in zip(padded, views, strict=True):
            canvas[: view.pixels.shape[0], : view.pixels.shape[1]] = view.pixels
        return torch.from_numpy(padded).to(self.network.device)
