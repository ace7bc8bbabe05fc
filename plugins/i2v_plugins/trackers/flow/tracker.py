"""The tracker itself: keyframes go to the detector while flow works on the last segment."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from pydantic import Field

from i2v_plugins.trackers.flow.finish import finish
from i2v_plugins.trackers.flow.keyframes import Segment, segments
from i2v_plugins.trackers.flow.linking import link
from i2v_plugins.trackers.flow.sightings import Sightings, sight
from i2v_plugins.trackers.flow.tracklets import TrackletBuilder
from i2vcli.backends import Detector, Tracking
from i2vcli.documents import Strict
from i2vcli.graph.camera import STILL, CameraPath
from i2vcli.video.frame import Frame

SEGMENTS_AHEAD = 3  # Keeps the detector busy; each holds one frame and a few small greys.


class FlowTracker:
    """Detects on keyframes, and carries boxes between them by optical flow."""

    class Options(Strict):
        gap_s: float = Field(0.5, gt=0, le=10, description="Longest time between keyframes.")
        every: int | None = Field(None, ge=1, le=1000, description="Or: every Nth frame.")

    def __init__(self, options: Options) -> None:
        self.options = options

    def track(self, frames: Iterable[Frame], detector: Detector) -> Tracking:
        times: list[float] = []

        def timed() -> Iterator[Frame]:
            for frame in frames:
                times.extend([frame.seconds] * (frame.index + 1 - len(times)))
                yield frame

        builder = TrackletBuilder()
        for segment, seen in self._sighted(timed(), detector):
            size = segment.keyframe.size
            builder.add(segment.samples, seen, size)
        first = builder.shot_starts[0]
        motion = np.concatenate(builder.camera)
        camera = CameraPath(np.concatenate([np.tile(STILL, (first, 1)), motion]), *size)
        tracklets = link(builder.tracklets, np.array(times), camera)
        objects = finish(tracklets, detector.labels, np.array(times), camera, size)
        return Tracking(objects, builder.shot_starts[1:], motion)

    def _sighted(
        self, frames: Iterable[Frame], detector: Detector
    ) -> Iterator[tuple[Segment, Sightings]]:
        waiting: deque[tuple[Segment, Future[Sightings]]] = deque()
        pool = ThreadPoolExecutor(1)
        try:
            for segment in segments(frames, self.options.gap_s, self.options.every):
                if not segment.unchanged:
                    seen = pool.submit(sight, segment.keyframe, detector)
                waiting.append((segment, seen))
                if len(waiting) > SEGMENTS_AHEAD:
                    ready, future = waiting.popleft()
                    yield ready, future.result()
            for ready, future in waiting:
                yield ready, future.result()
        finally:
            pool.shutdown(cancel_futures=True)
