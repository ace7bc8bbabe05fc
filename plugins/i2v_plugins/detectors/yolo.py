"""A YOLO model that was exported to ONNX: version 5, 8 and later, with or without NMS."""

import ast
from pathlib import Path

import cv2
import numpy as np
from pydantic import Field

from i2v_plugins.detectors.decoding import best_candidates
from i2v_plugins.onnx_session import Session
from i2vcli.backends import (
    Array,
    Detections,
    Detector,
    Frame,
    I2VError,
    Names,
    Options,
    canonical,
    corner_boxes,
    first_line,
)

STRIDE, PADDING_GREY = 64, 114  # The coarsest stride of any YOLO, which exports understate.
NMS_IOU = 0.6


def _by_class(rows: Array, count: int) -> Array:
    """Scores (Q, C), from rows that end in a score and its class."""
    return rows[:, 4:5] * (rows[:, 5:] == np.arange(count))


class YoloDetector(Detector):
    """Your own YOLO export: --detector model.onnx."""

    even_score = 0.4

    class Options(Options):
        model: Path
        names: Names | None = Field(None, description="Default: those stored in the model.")
        size: int = Field(640, ge=64, le=2048, description="The longer side, if it is free.")
        min_score: float = Field(0.1, ge=0, le=1)

    options: Options

    @staticmethod
    def claims(source: str) -> bool:
        return source.lower().endswith(".onnx")

    def __init__(self, options: Options) -> None:
        self.options, content = options, options.model.read_bytes()
        try:
            self.session = Session(content)  # From bytes, a model can name no other file.
            (self.input,) = self.session.inputs
            batch, _, height, width = self.input.shape
            stored = self.session.metadata
            names = options.names or ast.literal_eval(stored.get("names", "[]"))
            listed = [names[n] for n in range(len(names))]
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise self._not_yolo(first_line(error)) from error
        if not listed or stored.get("task", "detect") != "detect":
            raise self._not_yolo(f"it is for {stored['task']}" if listed else "it names no classes")
        self.labels = [canonical(str(name)) for name in listed]
        self.fixed_size = (width, height) if isinstance(width, int) else None
        self.fixed_batch = batch if isinstance(batch, int) else 1
        about = " ".join(stored.get(key, "") for key in ("head", "description"))
        self.is_detr = "rtdetr" in canonical(about).replace(" ", "")

    def detect(self, frame: Frame) -> Detections:
        room = self.fixed_size or (self.options.size, self.options.size)
        scale = np.divide(room, frame.size)
        if not self.is_detr:  # Ultralytics stretches pictures for RT-DETR, and pads them for YOLO.
            scale[:] = scale.min()
        width, height = np.maximum((scale * frame.size).round(), 1).astype(int).tolist()
        room = self.fixed_size or (-(-width // STRIDE) * STRIDE, -(-height // STRIDE) * STRIDE)
        left, top = (room[0] - width) // 2, (room[1] - height) // 2
        canvas = np.full((room[1], room[0], 3), PADDING_GREY, np.uint8)
        canvas[top : top + height, left : left + width] = frame.rgb((width, height))
        blob = cv2.dnn.blobFromImages([canvas] * self.fixed_batch, 1 / 255)
        blob = blob.astype(np.float16) if "float16" in self.input.type else blob
        try:
            output = self.session.run(blob)[0][0].astype(np.float32)
        except Exception as error:
            raise self._not_yolo(first_line(error)) from error
        scores, boxes = self._candidates(output, room)
        boxes = (boxes - (left, top, left, top)) / np.tile(scale, 2)
        return best_candidates(scores, boxes, frame.size, self.options.min_score, NMS_IOU)

    def _candidates(self, output: Array, size: tuple[int, int]) -> tuple[Array, Array]:
        """Scores (Q, C), and boxes (Q, 4) in pixels of the model's input, which has this size."""
        count = len(self.labels)
        has_classes = output.shape[1:] == (6,) and np.isin(output[:, 5], range(count)).all()
        if self.is_detr and (has_classes or output.shape[1:] == (4 + count,)):
            boxes = corner_boxes(output[:, :4]) * np.tile(size, 2)  # Its boxes are in fractions.
            return _by_class(output, count) if has_classes else output[:, 4:], boxes
        if output.ndim == 2 and len(output) == 4 + count:  # A column for each anchor.
            return output[4:].T, corner_boxes(output[:4].T)
        if has_classes:  # After NMS.
            return _by_class(output, count), output[:, :4]
        if output.shape[1:] == (5 + count,):  # Version 5, with a score for being an object.
            return output[:, 4:5] * output[:, 5:], corner_boxes(output[:, :4])
        raise self._not_yolo(f"an output of shape {output.shape} does not fit {count} classes")

    def _not_yolo(self, cause: str) -> I2VError:
        return I2VError(
            f"{self.options.model}: not a YOLO detector ({cause}). Export it with format=onnx; "
            "`detector_options: {names: [...]}` in a config gives missing names."
        )
