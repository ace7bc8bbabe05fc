"""Frames in, segments out. The detector works in a thread of its own, a little ahead."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np

from i2vcli.backends import Segment
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.detection import Detected, DetectorRunner
from i2vcli.perception.keyframes import Keyframe, keyframes
from i2vcli.video.frame import Frame

BATCHES_AHEAD = 3  # Keeps the detector busy; a keyframe holds one frame and a few small greys.
FOREGROUND_SCORE = 0.6  # A surer box is left out when the background is followed.


def segments(
    frames: Iterable[Frame], runner: DetectorRunner, usual_change: float = 0.0
) -> Iterator[tuple[Segment, Keyframe]]:
    foreground = np.zeros((0, 4))
    for keyframe, detected in _detected(keyframes(frames, runner.schedule, usual_change), runner):
        found = detected.detections
        motion, camera = camera_motion(keyframe.samples, foreground, keyframe.frame.size)
        foreground = found.boxes[found.scores >= FOREGROUND_SCORE]
        segment = Segment(
            keyframe=keyframe.frame,
            times=keyframe.times,
            detections=found,
            labels=runner.detector.labels,
            embeddings=detected.embeddings,
            repeated=detected.repeated,
            samples=keyframe.samples,
            sample_motion=motion,
            camera=camera,
        )
        yield segment, keyframe


def _detected(
    planned: Iterator[Keyframe], runner: DetectorRunner
) -> Iterator[tuple[Keyframe, Detected]]:
    waiting: deque[tuple[list[Keyframe], Future[list[Detected]]]] = deque()
    pool = ThreadPoolExecutor(1)
    try:
        while (batch := list(islice(planned, runner.detector.batch_size))) or waiting:
            if batch:
                waiting.append((batch, pool.submit(runner.run, batch)))
            if not batch or len(waiting) > BATCHES_AHEAD:
                ready, future = waiting.popleft()
                yield from zip(ready, future.result(), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)
