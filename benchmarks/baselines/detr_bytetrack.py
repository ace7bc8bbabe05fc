"""What a user would assemble today: DETR through transformers on every frame, plus ByteTrack.

Writes the tracks of people as a MOT file.
"""

import argparse
import math
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import supervision as sv
import torch
from trackers import ByteTrackTracker
from transformers import AutoImageProcessor, AutoModelForObjectDetection

MODEL = "facebook/detr-resnet-50"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MIN_SCORE = 0.9  # The best HOTA on TUD-Stadtmitte of 0.1, 0.5, 0.7 and 0.9.


def on_onnx_runtime(model: Any, example: torch.Tensor, folder: Path) -> Callable[..., Any]:
    """The same float weights, exported once for each input size."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    path = folder / f"detr-{example.shape[3]}x{example.shape[2]}.onnx"
    if not path.exists():
        model.set_attn_implementation("eager")
        torch.onnx.export(model, (example,), path, external_data=False, verbose=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)

    def run(pixel_values: torch.Tensor, **_: Any) -> Any:
        logits, boxes = session.run(None, {"pixel_values": pixel_values.numpy()})[:2]
        return SimpleNamespace(logits=torch.from_numpy(logits), pred_boxes=torch.from_numpy(boxes))

    return run


def detect(frames: Iterable[Any], size: int | None, onnx: Path | None) -> Iterator[sv.Detections]:
    processor = AutoImageProcessor.from_pretrained(MODEL)
    model = AutoModelForObjectDetection.from_pretrained(MODEL).eval().to(DEVICE)
    run = None if onnx else model
    for frame in frames:
        height, width = frame.shape[:2]
        resize = {}
        if size:
            scale = size / math.sqrt(width * height)
            resize = {"size": {"height": round(height * scale), "width": round(width * scale)}}
        inputs = processor(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), return_tensors="pt", **resize)
        run = run or on_onnx_runtime(model, inputs["pixel_values"], onnx)
        with torch.inference_mode():
            outputs = run(**inputs.to(DEVICE))
        found = processor.post_process_object_detection(outputs, MIN_SCORE, [(height, width)])[0]
        detections = sv.Detections.from_transformers(found)
        yield detections[detections.class_id == model.config.label2id["person"]]


def track(frames: Iterable[sv.Detections], fps: float, first: int) -> Iterator[str]:
    tracker = ByteTrackTracker(frame_rate=fps)
    for number, detections in enumerate(frames, start=first + 1):
        tracked = tracker.update(detections)
        for (x1, y1, x2, y2), identity in zip(tracked.xyxy, tracked.tracker_id, strict=True):
            if identity >= 0:
                box = f"{x1 + 1:.1f},{y1 + 1:.1f},{x2 - x1:.1f},{y2 - y1:.1f}"
                yield f"{number},{identity + 1},{box},1,-1,-1,-1\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video")
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", type=int, help="scale frames to the area of this square")
    parser.add_argument("--onnx", type=Path, help="use ONNX Runtime; keeps exports in this folder")
    parser.add_argument("--frames", type=int, nargs=2, default=(0, None), help="first and end")
    arguments = parser.parse_args()
    video = cv2.VideoCapture(arguments.video)
    decoded = takewhile(lambda frame: frame is not None, (video.read()[1] for _ in count()))
    found = detect(islice(decoded, *arguments.frames), arguments.size, arguments.onnx)
    rows = track(found, video.get(cv2.CAP_PROP_FPS), arguments.frames[0])
    arguments.output.write_text("".join(rows))


if __name__ == "__main__":
    main()
