"""Views of a stream. No video is stored, so some frames wait until tracks show where to crop."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from i2vcli.graph.embeddings import Embeddings
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.run import Pipeline
from i2vcli.pipeline.settings import PRESETS
from i2vcli.video.frame import Frame

WAIT_S, FRAMES_APART_S = 4.0, 0.19
LIVE_SHARE = 0.6  # Of a preset's views. A stream cannot take its time.
SHARE_IF_BEHIND = 0.3  # Fewer views cost less than dropped frames, which break tracks.


class WaitingFrames:
    def __init__(self) -> None:
        self._frames, self.has_changed = list[Frame](), False

    def add(self, frame: Frame) -> None:
        if not self._frames or frame.seconds - self._frames[-1].seconds >= FRAMES_APART_S:
            self._frames.append(frame)

    def is_due(self, now_s: float) -> bool:
        return bool(self._frames) and now_s - self._frames[0].seconds >= WAIT_S

    def take(self, end: int, *, only_if_changed: bool) -> list[Frame]:
        """Those before this frame. They wait no longer, even if they are not wanted."""
        frames = [frame for frame in self._frames if frame.index < end]
        is_wanted = self.has_changed or not only_if_changed
        self._frames, self.has_changed = self._frames[len(frames) :], False
        return frames if is_wanted else []


def embed_views(
    pipeline: Pipeline, graph: SceneGraph, frames: Sequence[Frame], *, is_behind: bool
) -> Embeddings | None:
    """`graph` starts at the first of the frames. The views' frames count as those do."""
    settings, first = pipeline.settings, frames[0].index
    if settings.pixels is False:
        return None
    numbers = [frame.index - first for frame in frames]

    def nearest(wanted: Sequence[int]) -> Iterator[Frame]:
        for number in wanted:
            yield replace(
                frames[min(bisect_left(numbers, number - 1), len(frames) - 1)], index=number
            )

    rate = settings.views_per_s or LIVE_SHARE * PRESETS[settings.preset].views_per_s
    rate *= SHARE_IF_BEHIND if is_behind else 1
    budget = max(math.ceil(rate * (frames[-1].seconds - frames[0].seconds)), 1)
    with pipeline.lock:
        pipeline.relate(graph, nearest, budget if pipeline.uses_pixels else 0, rename=False)
    if graph.embeddings:
        graph.embeddings.regions[:, 0] += first
    return graph.embeddings
