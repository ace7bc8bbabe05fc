"""Frames in, segments out. Decoding and detection each have a thread, and run a little ahead."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import batched, chain

import numpy as np

from i2vcli.backends import Segment
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.detection import Detected, DetectorRunner
from i2vcli.perception.keyframes import KeyframePlanner
from i2vcli.perception.shots import Shrinker
from i2vcli.prefetch import prefetched
from i2vcli.video.frame import Frame

PIXELS_AHEAD, KEYFRAMES_AHEAD = 30_000_000, 2


class Segmenter:
    """Takes the keyframes of one video in order."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels, self._foreground = labels, np.zeros((0, 4))

    def up_to(self, detected: Detected) -> Segment:
        keyframe = detected.keyframe
        motion = camera_motion(keyframe.samples, self._foreground, keyframe.frame.size)
        self._foreground = detected.foreground
        return Segment(
            keyframe=keyframe.frame,
            times=keyframe.times,
            detections=detected.detections,
            labels=self.labels,
            embeddings=detected.embeddings,
            repeated=detected.repeated,
            samples=keyframe.samples,
            sample_motion=motion.by_sample,
            camera=motion.by_frame,
            parallax=motion.parallax,
        )


def segments(
    frames: Iterable[Frame], runner: DetectorRunner, usual_change: float = 0.0
) -> Iterator[tuple[Segment, Detected]]:
    segmenter, shrunk = (
        Segmenter(runner.detector.labels),
        map(Shrinker(usual_change).shrink, frames),
    )
    with closing(prefetched(shrunk, lambda one: np.prod(one.frame.size) / PIXELS_AHEAD)) as ahead:
        planned = KeyframePlanner(runner.schedule, runner.attention).keyframes(ahead)
        batches = map(runner.run, batched(planned, runner.batch_size, strict=False))
        with closing(prefetched(batches, lambda batch: len(batch) / KEYFRAMES_AHEAD)) as found:
            for detected in chain.from_iterable(found):
                yield segmenter.up_to(detected), detected
