"""YOLO11 nano in ONNX Runtime on every frame. It is untrained, so only its time means anything."""

import os
import sys
from pathlib import Path

import cv2

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "YOLO_OFFLINE": "1"}
import onnxruntime

SIDE, STRIDE = 640, 32


def export(path: Path) -> None:
    from ultralytics import YOLO

    os.chdir(path.parent)
    Path(YOLO("yolo11n.yaml").export(format="onnx", dynamic=True)).rename(path)


def main() -> None:
    video, model = cv2.VideoCapture(sys.argv[1]), Path(sys.argv[2]).resolve()
    if not model.exists():
        export(model)
    session = onnxruntime.InferenceSession(model)
    while (frame := video.read()[1]) is not None:
        scale = SIDE / max(frame.shape)
        size = [-(-round(side * scale) // STRIDE) * STRIDE for side in frame.shape[1::-1]]
        blob = cv2.dnn.blobFromImage(frame, 1 / 255, size, swapRB=True)
        rows = session.run(None, {"images": blob})[0][0]
        scores = rows[4:].max(axis=0)
        cv2.dnn.NMSBoxes(rows[:4, scores > 0.25].T, scores[scores > 0.25], 0.25, 0.7)


if __name__ == "__main__":
    main()
