"""A clip of the footage through the default tracker, with what the detector said on the way."""

from collections.abc import Sequence
from dataclasses import dataclass

from i2vcli.backends import EVEN_SCORE, Detections, Detector, Track
from i2vcli.datasets.footage import Clip
from i2vcli.perception.segments import segments
from i2vcli.perception.tracking import Tracking
from i2vcli.pipeline.detectors import Detectors
from i2vcli.pipeline.settings import InferSettings
from i2vcli.pipeline.tracking import build_tracking

GAP_S = 1 / 3


@dataclass
class TrackedClip:
    labels: Sequence[str]
    tracks: list[Track]
    cuts: list[int]
    likely: dict[int, Detections]  # By keyframe: those with even odds or better.


def track_clip(
    clip: Clip, detector: Detector, odds: float = 1.0, classes: Sequence[int] | None = None
) -> TrackedClip:
    """Whole pictures are detected, with no budget."""
    settings = InferSettings(preset="accurate", tracker_options={"gap_s": GAP_S})
    runner, tracker = build_tracking(Detectors(detector), settings)
    runner.odds, runner.classes = odds, classes
    tracking, likely = Tracking(), {}
    for segment, _ in segments(clip.frames(), runner):
        tracking.add(segment, tracker)
        found = segment.detections
        likely[segment.keyframe.index] = found[found.scores >= EVEN_SCORE]
    return TrackedClip(detector.labels, tracking.finish(tracker), tracking.shot_starts[1:], likely)
