"""Trackers join the detections of keyframes into tracks."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from i2vcli.backends.detector import Detections
from i2vcli.boxes import Array
from i2vcli.graph.camera import Similarity
from i2vcli.graph.model import Track
from i2vcli.plugin import Plugin
from i2vcli.video.frame import Frame


@dataclass
class Sample:
    """A small grey copy of one frame, for optical flow."""

    index: int
    seconds: float
    grey: Array


@dataclass
class Segment:
    """The video from one keyframe to the next, both included. A shot opens with a single frame."""

    keyframe: Frame  # Its last frame.
    times: Array  # When each of its frames starts, in seconds.
    detections: Detections  # Of the keyframe, after NMS, with scores on the scale of EVEN_SCORE.
    labels: Sequence[str]
    embeddings: Array  # (N, D), of unit length: how each detection looks.
    repeated: Array  # (N,): kept from an earlier keyframe where nothing changed.
    samples: list[Sample]  # About fifteen a second.
    sample_motion: list[Similarity]  # The background's, from sample to sample, in their pixels.
    camera: Array  # (frames, 4): the background's motion into each new frame, as in a graph.
    parallax: Array | None = None  # Likewise, where the background does not move as one.

    @property
    def opens_shot(self) -> bool:
        return len(self.times) == 1

    @property
    def frames(self) -> Array:
        """The number of each of its frames."""
        return np.arange(self.samples[0].index, self.keyframe.index + 1)


class Tracker(Plugin):
    """One is built for each video. The core numbers the tracks that it returns."""

    group = "trackers"
    min_score: float = 0.0  # It has no use for less sure detections, so they may be left out.

    def update(self, segment: Segment) -> list[Track]:
        """Takes the next segment, and returns the tracks that have ended."""
        raise NotImplementedError

    def finish(self) -> list[Track]:
        """Returns the tracks that are left when the video ends."""
        raise NotImplementedError

    def current(self, since_frame: int = 0) -> list[Track]:
        """The tracks that have not ended, as they now seem. `watch` asks twice a second.

        Their boxes before `since_frame` may be left out.
        """
        return deepcopy(self).finish()

    def checkpoint(self) -> bytes | None:
        """What `restore` needs to go on from here. With None, an interrupted run starts again."""
        return None

    def restore(self, checkpoint: bytes) -> None:
        raise NotImplementedError
