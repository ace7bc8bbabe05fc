"""What a user would assemble today: DETR through transformers on every frame, plus ByteTrack.

Writes the tracks of people as a MOT file.
"""

import argparse
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import supervision as sv
import torch
from trackers import ByteTrackTracker
from transformers import AutoImageProcessor, AutoModelForObjectDetection

MODEL = "facebook/detr-resnet-50"
MIN_SCORE = 0.9  # The best HOTA on TUD-Stadtmitte of 0.1, 0.5, 0.7 and 0.9.


def detect(video: cv2.VideoCapture, size: int | None) -> Iterator[sv.Detections]:
    processor = AutoImageProcessor.from_pretrained(MODEL)
    model = AutoModelForObjectDetection.from_pretrained(MODEL).eval()
    while (frame := video.read()[1]) is not None:
        height, width = frame.shape[:2]
        resize = {}
        if size:
            scale = size / math.sqrt(width * height)
            resize = {"size": {"height": round(height * scale), "width": round(width * scale)}}
        inputs = processor(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), return_tensors="pt", **resize)
        with torch.inference_mode():
            outputs = model(**inputs)
        found = processor.post_process_object_detection(outputs, MIN_SCORE, [(height, width)])[0]
        detections = sv.Detections.from_transformers(found)
        yield detections[detections.class_id == model.config.label2id["person"]]


def track(frames: Iterable[sv.Detections], fps: float) -> Iterator[str]:
    tracker = ByteTrackTracker(frame_rate=fps)
    for number, detections in enumerate(frames, start=1):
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
    arguments = parser.parse_args()
    video = cv2.VideoCapture(arguments.video)
    rows = track(detect(video, arguments.size), video.get(cv2.CAP_PROP_FPS))
    arguments.output.write_text("".join(rows))


if __name__ == "__main__":
    main()
