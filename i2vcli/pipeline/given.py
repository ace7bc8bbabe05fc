"""Tracks that come from a file and not from the detector."""

from collections.abc import Sequence

import numpy as np

from i2vcli.backends import Detections
from i2vcli.graph.model import SceneGraph, Track, VideoInfo, seen_at
from i2vcli.video.frame import Frame


class GivenBoxes:
    """Stands in for the detector, so that the tracker can tell the background from the objects."""

    labels: Sequence[str] = ("object",)

    def __init__(self, tracks: list[Track]) -> None:
        self.tracks = tracks

    def detect(self, frame: Frame) -> Detections:
        _, boxes = seen_at(self.tracks, frame.index)
        return Detections(boxes, np.ones(len(boxes)), np.zeros(len(boxes), int))


def cut_to(tracks: list[Track], start: int, end: int) -> list[Track]:
    """The part of each track within these frames."""
    kept = []
    for track in tracks:
        frames = (max(track.frames[0], start), min(track.frames[1], end))
        if frames[0] < frames[1]:
            kept.append(
                track.model_copy(update={"frames": frames, "boxes": track.boxes_in(*frames)})
            )
    return kept


def retimed(graph: SceneGraph, fps: float | None, start_s: float, end_s: float) -> VideoInfo:
    video = graph.video.model_copy(update={"fps": fps, "timestamps": None} if fps else {})
    start, end = np.searchsorted(video.frame_times()[:-1], [start_s - 1e-6, end_s - 1e-6]).tolist()
    video.analysed = (max(start, video.analysed[0]), min(end, video.analysed[1]))
    return video
