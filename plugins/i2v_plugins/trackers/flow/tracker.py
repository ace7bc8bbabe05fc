"""The tracker itself: keyframes go to the detector while flow works on the last segment."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from i2v_plugins.trackers.flow.finish import finish
from i2v_plugins.trackers.flow.keyframes import Segment, segments
from i2v_plugins.trackers.flow.linking import link
from i2v_plugins.trackers.flow.pace import Pace
from i2v_plugins.trackers.flow.sightings import Lookout, Sightings
from i2v_plugins.trackers.flow.snapshot import restore, snapshot
from i2v_plugins.trackers.flow.tracklets import TrackletBuilder
from i2vcli.backends import Detector, Tracking
from i2vcli.documents import Strict
from i2vcli.graph.boxes import Array
from i2vcli.graph.camera import STILL, CameraPath
from i2vcli.video.frame import Frame

if TYPE_CHECKING:
    from i2vcli.pipeline.bookmark import Bookmark

BATCHES_AHEAD = 3  # Keeps the detector busy; a segment holds one frame and a few small greys.


class FlowTracker:
    """Detects on keyframes, and carries boxes between them by optical flow."""

    resumes = True

    class Options(Strict):
        gap_s: float = Field(0.5, gt=0, le=10, description="Between two keyframes.")
        budget: float | None = Field(None, ge=0.05, description="Pictures detected in a second.")
        every: int | None = Field(None, ge=1, le=1000, description="Or: every Nth frame.")

    def __init__(self, options: Options) -> None:
        self.options = options

    def track(
        self, frames: Iterable[Frame], detector: Detector, bookmark: "Bookmark | None" = None
    ) -> Tracking:
        state = bookmark.state if bookmark else {}
        builder, times = restore(state) if state else (TrackletBuilder(), [])

        def timed() -> Iterator[Frame]:
            for frame in frames:
                times.extend([frame.seconds] * (frame.index + 1 - len(times)))
                yield frame

        usual_change = float(state["usual change"]) if state else 0.0
        budgeted = getattr(detector, "takes_windows", False) and not self.options.every
        pace = Pace(
            self.options.gap_s, self.options.every, self.options.budget if budgeted else None
        )
        parts = segments(timed(), pace, usual_change)
        for number, (segment, seen) in enumerate(_sighted(parts, Lookout(detector, pace))):
            size = segment.keyframe.size
            if number or not state:  # A resumed run opens on a keyframe that it already has.
                builder.add(segment.samples, seen, size)
            if bookmark and segment.changed is None:
                bookmark.offer(partial(_state, builder, times, segment))
        first = builder.shot_starts[0]
        motion = np.concatenate(builder.camera)
        camera = CameraPath(np.concatenate([np.tile(STILL, (first, 1)), motion]), *size)
        tracklets = link(builder.tracklets, np.array(times), camera)
        objects = finish(tracklets, detector.labels, np.array(times), camera, size)
        return Tracking(objects, builder.shot_starts[1:], motion)


def _state(builder: TrackletBuilder, times: list[float], segment: Segment) -> dict[str, Array]:
    frame = segment.keyframe
    place = {"index": frame.index, "seconds": frame.seconds, "usual change": segment.usual_change}
    return snapshot(builder, times[: frame.index + 1]) | {k: np.array(v) for k, v in place.items()}


def _sighted(parts: Iterator[Segment], lookout: Lookout) -> Iterator[tuple[Segment, Sightings]]:
    waiting: deque[tuple[list[Segment], Future[list[Sightings]]]] = deque()
    pool, batch_size = ThreadPoolExecutor(1), getattr(lookout.detector, "batch_size", 1)
    try:
        while (batch := list(islice(parts, batch_size))) or waiting:
            if batch:
                waiting.append((batch, pool.submit(lookout.sight, batch)))
            if not batch or len(waiting) > BATCHES_AHEAD:
                ready, future = waiting.popleft()
                yield from zip(ready, future.result(), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)
