"""Feeds a tracker, and gathers what a graph needs: tracks, cuts and the camera's motion."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from i2vcli.backends import Segment, Tracker
from i2vcli.boxes import Array
from i2vcli.graph.camera import STILL
from i2vcli.graph.model import Parallax, Track, VideoInfo, seen_at
from i2vcli.perception.attention import Attention
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.keyframes import KeyframePlanner
from i2vcli.perception.schedule import Schedule
from i2vcli.perception.shots import Shrinker
from i2vcli.video.frame import Frame


@dataclass
class Tracking:
    """What is known of a video so far."""

    tracks: list[Track] = field(default_factory=list)
    shot_starts: list[int] = field(default_factory=list)
    camera: list[Array] = field(default_factory=list)  # Pieces of (frames, 4).
    parallax: list[Parallax] = field(default_factory=list)

    def add(self, segment: Segment, tracker: Tracker) -> None:
        self.follow(segment.frames, segment.camera, segment.parallax)
        self.tracks += tracker.update(segment)

    def follow(self, frames: Array, camera: Array, parallax: Array | None) -> None:
        """Notes the background's motion through a segment."""
        if len(frames) == 1:
            self.shot_starts.append(int(frames[0]))
        self.camera.append(camera)
        if parallax is not None:
            span = (int(frames[1]), int(frames[-1]) + 1)
            self.parallax.append(Parallax(frames=span, drift=parallax.round(1).ravel().tolist()))

    def finish(self, tracker: Tracker) -> list[Track]:
        """All the tracks, numbered in the order in which they appear."""
        self.tracks = sorted(self.tracks + tracker.finish(), key=lambda track: track.frames[0])
        for number, track in enumerate(self.tracks, start=1):
            track.id = number
        return self.tracks

    def added_to(self, info: VideoInfo) -> VideoInfo:
        """The video's description with its cuts and its camera's motion."""
        analysed, camera = (self.shot_starts[0], info.analysed[1]), np.tile(STILL, (info.frames, 1))
        motion = np.concatenate(self.camera)
        # Rounded as the file is, so that rules give the same on the saved graph.
        camera[slice(*analysed)] = np.hstack([motion[:, :2].round(2), motion[:, 2:].round(5)])
        found = {"analysed": analysed, "cuts": self.shot_starts[1:], "camera": camera}
        found |= {"parallax": self.parallax}
        return info.model_copy(update=found)


def follow_background(frames: Iterable[Frame], given: list[Track]) -> Tracking:
    """The cuts and the camera's motion, for tracks that are given."""
    tracking = Tracking(given)
    planner = KeyframePlanner(Schedule(), Attention())
    for keyframe in planner.keyframes(map(Shrinker().shrink, frames)):
        first = keyframe.samples[0].index
        motion = camera_motion(keyframe.samples, seen_at(given, first)[1], keyframe.frame.size)
        tracking.follow(
            np.arange(first, keyframe.frame.index + 1), motion.by_frame, motion.parallax
        )
    return tracking
