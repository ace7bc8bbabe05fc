"""Frames in, segments out. Another thread decodes and shrinks the frames, a little ahead."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import batched

import numpy as np

from i2vcli.backends import Segment
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.detection import DetectorRunner
from i2vcli.perception.keyframes import Keyframe, KeyframePlanner
from i2vcli.perception.shots import Shrinker
from i2vcli.prefetch import prefetched
from i2vcli.video.frame import Frame

PIXELS_AHEAD = 30_000_000
FOREGROUND_SCORE = 0.6  # A surer box is left out when the background is followed.


class Segmenter:
    """Takes the keyframes of one video in order."""

    def __init__(self, runner: DetectorRunner) -> None:
        self.runner, self._foreground = runner, np.zeros((0, 4))

    def of(self, keyframes: Sequence[Keyframe]) -> Iterator[Segment]:
        for keyframe, detected in zip(keyframes, self.runner.run(keyframes), strict=True):
            found = detected.detections
            motion = camera_motion(keyframe.samples, self._foreground, keyframe.frame.size)
            self._foreground = found.boxes[found.scores >= FOREGROUND_SCORE]
            yield Segment(
                keyframe=keyframe.frame,
                times=keyframe.times,
                detections=found,
                labels=self.runner.detector.labels,
                embeddings=detected.embeddings,
                repeated=detected.repeated,
                samples=keyframe.samples,
                sample_motion=motion.by_sample,
                camera=motion.by_frame,
                parallax=motion.parallax,
            )


def segments(
    frames: Iterable[Frame], runner: DetectorRunner, usual_change: float = 0.0
) -> Iterator[tuple[Segment, Keyframe]]:
    segmenter, shrunk = Segmenter(runner), map(Shrinker(usual_change).shrink, frames)
    with closing(prefetched(shrunk, lambda one: np.prod(one.frame.size) / PIXELS_AHEAD)) as ahead:
        planned = KeyframePlanner(runner.schedule, runner.attention).keyframes(ahead)
        for batch in batched(planned, runner.batch_size, strict=False):
            yield from zip(segmenter.of(batch), batch, strict=True)
