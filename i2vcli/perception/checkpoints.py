"""How far tracking got in a video, so that an interrupted run can go on from there."""

import time
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import numpy as np

from i2vcli.backends import Tracker
from i2vcli.boxes import Array
from i2vcli.errors import I2VError
from i2vcli.files import cache_folder, write_bytes
from i2vcli.graph.model import Parallax, Track
from i2vcli.packing import pack, unpack
from i2vcli.perception.attention import Attention
from i2vcli.perception.detection import Detected
from i2vcli.perception.tracking import Tracking

EVERY_S = 15.0  # Or less often, so that saving takes under 2 % of the time.
KEPT_S = 30 * 24 * 3600


@dataclass
class Checkpoint:
    """The state just after a keyframe that was detected whole."""

    seconds: float
    usual_change: float
    damaged: bool
    tracks: list[str]
    shot_starts: list[int]
    camera: Array
    parallax: list[str]
    attention: Attention
    tracker: bytes

    def tracking(self) -> Tracking:
        tracks = list(map(Track.model_validate_json, self.tracks))
        parallax = list(map(Parallax.model_validate_json, self.parallax))
        return Tracking(tracks, self.shot_starts, [self.camera], parallax)


class CheckpointFile:
    def __init__(self, fingerprint: str) -> None:
        self.path = cache_folder() / "unfinished" / fingerprint
        self._due_at = time.monotonic() + EVERY_S

    def load(self) -> Checkpoint | None:
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            return unpack(self.path.read_bytes(), Checkpoint)
        return None

    def save_if_due(
        self, detected: Detected, tracking: Tracking, tracker: Tracker, *, damaged: bool
    ) -> None:
        keyframe = detected.keyframe
        if keyframe.changed is not None or (started := time.monotonic()) < self._due_at:
            return
        if (state := tracker.checkpoint()) is not None:
            place = (keyframe.frame.seconds, keyframe.usual_change)
            tracks = [track.model_dump_json() for track in tracking.tracks]
            camera = np.concatenate(tracking.camera)
            parallax = [one.model_dump_json() for one in tracking.parallax]
            starts = tracking.shot_starts
            checkpoint = Checkpoint(
                *place, damaged, tracks, starts, camera, parallax, detected.attention, state
            )
            with suppress(I2VError):  # A full cache must not cost the run.
                write_bytes(self.path, pack(checkpoint))
        self._due_at = started + EVERY_S * max(1, 3.5 * (time.monotonic() - started))

    def remove(self) -> None:
        """Removes it, and those of runs that nobody came back to."""
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            for other in self.path.parent.iterdir():
                if other.stat().st_mtime < time.time() - KEPT_S:
                    other.unlink()
