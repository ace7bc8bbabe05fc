"""The plainest tracker: a box continues the track that it overlaps most."""

from dataclasses import dataclass
from statistics import fmean, mode

import numpy as np
from pydantic import Field

from i2vcli.backends import (
    EVEN_SCORE,
    Array,
    Options,
    Segment,
    Track,
    Tracker,
    greedy_matches,
    interpolated,
    iou,
)


@dataclass
class _Detection:
    frame: int
    box: Array
    label: str
    score: float


def _track(detections: list[_Detection]) -> Track:
    """With straight lines between its keyframes."""
    known = np.array([one.frame for one in detections])
    frames = np.arange(known[0], known[-1] + 1)
    boxes = interpolated(frames, known, np.array([one.box for one in detections])).round(1)
    label, score = mode(one.label for one in detections), fmean(one.score for one in detections)
    return Track.from_frames(frames, boxes, id=0, label=label, score=round(score, 3))


class IouTracker(Tracker):
    """Joins boxes of successive keyframes by their overlap alone. It wants a small `--every`."""

    class Options(Options):
        min_iou: float = Field(0.2, gt=0, le=1)

    def __init__(self, options: Options) -> None:
        self.min_iou = options.min_iou
        self.open: list[list[_Detection]] = []

    def update(self, segment: Segment) -> list[Track]:
        ended = self.finish() if segment.opens_shot else []
        found = segment.detections[segment.detections.scores >= EVEN_SCORE]
        latest = np.reshape([track[-1].box for track in self.open], (-1, 4))
        matches = greedy_matches(iou(found.boxes[:, None], latest), self.min_iou)
        ended += [_track(own) for n, own in enumerate(self.open) if n not in matches.values()]
        self.open = [self.open[matches[n]] if n in matches else [] for n in range(len(found.boxes))]
        rows = zip(self.open, found.boxes, found.classes, found.scores, strict=True)
        for track, box, label, score in rows:
            track.append(_Detection(segment.keyframe.index, box, segment.labels[label], score))
        return ended

    def finish(self) -> list[Track]:
        ended, self.open = list(map(_track, self.open)), []
        return ended
