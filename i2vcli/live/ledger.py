"""What is known of the last minutes of a stream. Any stretch of it can be had as a graph."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from i2vcli.backends import Segment
from i2vcli.boxes import Array
from i2vcli.graph.embeddings import Embeddings
from i2vcli.graph.model import Parallax, Track, VideoInfo
from i2vcli.perception.tracking import Tracking
from i2vcli.tracks.joining import merged_tracks
from i2vcli.tracks.stretches import cut_to
from i2vcli.video.frame import Size

USUAL_FPS = 15.0


def shifted(tracks: Iterable[Track], first: int, end: int) -> list[Track]:
    """Their parts within these frames, counted from the first."""
    parts = [track for track in cut_to(list(tracks), first, end) if track.visible.any()]
    for track in parts:
        track.frames = (track.frames[0] - first, track.frames[1] - first)
    return parts


@dataclass
class Ledger:
    """Its frames before `first` are the end of the graph before, which rules may look back on."""

    size: Size
    first: int = 0
    times: list[float] = field(default_factory=list)  # In the watcher's seconds.
    tracking: Tracking = field(default_factory=Tracking)  # Its tracks are those that have ended.
    embeddings: list[Embeddings] = field(default_factory=list)

    def add(self, segment: Segment) -> None:
        if segment.keyframe.index < len(self.times):  # The keyframe that two graphs share.
            return
        self.times += segment.times[-len(segment.camera) :].tolist()
        self.tracking.follow(segment.frames, segment.camera, segment.parallax)

    def frame_at(self, seconds: float) -> int:
        return min(bisect_left(self.times, seconds), len(self.times) - 1)

    def tracks(self, current: Sequence[Track], first: int, end: int) -> list[Track]:
        pieces = defaultdict(list)
        for track in shifted([*current, *self.tracking.tracks], first, end):
            pieces[track.id].append(track)
        return [
            own[0] if len(own) == 1 else merged_tracks(own) for _, own in sorted(pieces.items())
        ]

    def video(self, first: int, end: int) -> VideoInfo:
        times, tracking = np.array(self.times[first:end]) - self.times[first], self.tracking
        return VideoInfo(
            width=self.size[0],
            height=self.size[1],
            fps=1 / np.median(np.diff(times)) if len(times) > 1 else USUAL_FPS,
            frames=len(times),
            analysed=(0, len(times)),
            cuts=[start - first for start in tracking.shot_starts if first < start < end],
            timestamps=times.round(3).tolist(),
            camera=self._camera()[first:end].round(4),
            parallax=self._parallax(first, end),
        )

    def views(self, first: int, end: int) -> Embeddings | None:
        return Embeddings.joined(self.embeddings, first, end)

    def following(self, current: Sequence[Track], kept_s: float) -> Ledger:
        """The next graph's, which starts at the last frame of this one."""
        first, end = self.frame_at(self.times[-1] - kept_s), len(self.times)
        cuts = [start - first for start in self.tracking.shot_starts if start > first]
        tracks = [one.model_copy(deep=True) for one in self.tracks(current, first, end)]
        camera = [self._camera()[first:].copy()]
        tracking = Tracking(tracks, cuts, camera, self._parallax(first, end))
        views = list(filter(None, [self.views(first, end)]))
        return Ledger(self.size, end - 1 - first, self.times[first:], tracking, views)

    def _camera(self) -> Array:
        self.tracking.camera = [np.concatenate(self.tracking.camera)]
        return self.tracking.camera[0]

    def _parallax(self, first: int, end: int) -> list[Parallax]:
        return [
            one.model_copy(update={"frames": (max(low - first, 0), min(high, end) - first)})
            for one in self.tracking.parallax
            for low, high in [one.frames]
            if high > first and low < end
        ]
