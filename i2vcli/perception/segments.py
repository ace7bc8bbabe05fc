"""Frames in, segments out. Another thread decodes and shrinks the frames, a little ahead."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from i2vcli.backends import Segment
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.detection import DetectorRunner
from i2vcli.perception.keyframes import Keyframe, keyframes
from i2vcli.perception.shots import shrunk_frames
from i2vcli.prefetch import prefetched
from i2vcli.video.frame import Frame

PIXELS_AHEAD = 30_000_000
FOREGROUND_SCORE = 0.6  # A surer box is left out when the background is followed.


def segments(
    frames: Iterable[Frame], runner: DetectorRunner, usual_change: float = 0.0
) -> Iterator[tuple[Segment, Keyframe]]:
    foreground, shrunk = np.zeros((0, 4)), shrunk_frames(frames, usual_change)
    with closing(prefetched(shrunk, lambda one: np.prod(one.frame.size) / PIXELS_AHEAD)) as ahead:
        planned = keyframes(ahead, runner.schedule, runner.attention)
        while batch := list(islice(planned, runner.batch_size)):
            for keyframe, detected in zip(batch, runner.run(batch), strict=True):
                found = detected.detections
                motion = camera_motion(keyframe.samples, foreground, keyframe.frame.size)
                foreground = found.boxes[found.scores >= FOREGROUND_SCORE]
                segment = Segment(
                    keyframe=keyframe.frame,
                    times=keyframe.times,
                    detections=found,
                    labels=runner.detector.labels,
                    embeddings=detected.embeddings,
                    repeated=detected.repeated,
                    samples=keyframe.samples,
                    sample_motion=motion.by_sample,
                    camera=motion.by_frame,
                    parallax=motion.parallax,
                )
                yield segment, keyframe
