"""Feeds a tracker, and gathers what a graph needs: tracks, cuts and the camera's motion."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from i2vcli.backends import Segment, Tracker
from i2vcli.boxes import Array
from i2vcli.graph.camera import STILL
from i2vcli.graph.model import Track, VideoInfo, seen_at
from i2vcli.perception.camera import camera_motion
from i2vcli.perception.keyframes import keyframes
from i2vcli.perception.schedule import Schedule
from i2vcli.video.frame import Frame


@dataclass
class Tracking:
    """What is known of a video so far."""

    tracks: list[Track] = field(default_factory=list)
    shot_starts: list[int] = field(default_factory=list)
    camera: list[Array] = field(default_factory=list)  # Pieces of (frames, 4).

    def add(self, segment: Segment, tracker: Tracker) -> None:
        if segment.opens_shot:
            self.shot_starts.append(segment.keyframe.index)
        self.camera.append(segment.camera)
        self.tracks += tracker.update(segment)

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
        return info.model_copy(update=found)


def follow_background(frames: Iterable[Frame], given: list[Track]) -> Tracking:
    """The cuts and the camera's motion, for tracks that are given."""
    tracking = Tracking(given)
    for keyframe in keyframes(frames, Schedule()):
        samples = keyframe.samples
        if len(samples) == 1:
            tracking.shot_starts.append(samples[0].index)
        _, boxes = seen_at(given, samples[0].index)
        tracking.camera.append(camera_motion(samples, boxes, keyframe.frame.size)[1])
    return tracking
