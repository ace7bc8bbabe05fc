"""The default tracker: flow joins detections into tracklets, and linking joins those."""

from dataclasses import dataclass, field

import numpy as np

from i2v_plugins.trackers.flow.finish import finish
from i2v_plugins.trackers.flow.linking import link
from i2v_plugins.trackers.flow.tracklets import TrackletBuilder
from i2vcli.backends import Array, CameraPath, Options, Segment, Track, Tracker, pack, unpack


@dataclass
class _Shot:
    """Frames count from the start of the shot, here and in its tracklets."""

    first_frame: int
    size: tuple[int, int]
    labels: list[str]
    times: list[float] = field(default_factory=list)
    camera: list[Array] = field(default_factory=list)
    builder: TrackletBuilder = field(default_factory=TrackletBuilder)


class FlowTracker(Tracker):
    """Carries boxes between keyframes by optical flow, and joins them across occlusions."""

    def __init__(self, options: Options) -> None:
        self.shot: _Shot | None = None

    def update(self, segment: Segment) -> list[Track]:
        ended = self.finish() if segment.opens_shot else []
        if self.shot is None:
            self.shot = _Shot(segment.keyframe.index, segment.keyframe.size, list(segment.labels))
        self.shot.times += segment.times[-len(segment.camera) :].tolist()
        self.shot.camera.append(segment.camera)
        self.shot.builder.add(segment, self.shot.first_frame)
        return ended

    def finish(self) -> list[Track]:
        shot, self.shot = self.shot, None
        if shot is None:
            return []
        times, camera = np.array(shot.times), CameraPath(np.concatenate(shot.camera), *shot.size)
        tracklets = link(shot.builder.tracklets, times, camera)
        tracks = finish(tracklets, shot.labels, times, camera, shot.size)
        for track in tracks:
            track.frames = (track.frames[0] + shot.first_frame, track.frames[1] + shot.first_frame)
        return tracks

    def checkpoint(self) -> bytes:
        return pack(self.shot)

    def restore(self, checkpoint: bytes) -> None:
        self.shot = unpack(checkpoint, _Shot)
