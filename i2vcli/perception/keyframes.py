"""Chooses the frames that get the detector, and those that get optical flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from i2vcli.backends import Sample
from i2vcli.boxes import Array, areas
from i2vcli.perception.regions import region_around
from i2vcli.perception.schedule import MAX_REGION, Schedule
from i2vcli.perception.shots import ShrunkFrame, shrunk_frames
from i2vcli.video.frame import Frame

# Flow over longer steps is cheaper, and loses fast objects.
FLOW_STEP_S = 0.065
# No block changed by more grey levels than this: the last detections still hold.
STILL_CHANGE = 6
# A region holds the blocks that changed by more than this, which leaves and noise seldom do.
CLEAR_CHANGE = 12
MAX_STILL_S = 10.0  # Then the whole picture is detected again, changed or not.


@dataclass
class Keyframe:
    """A frame to detect, with the samples and frame times since the keyframe before it."""

    frame: Frame
    samples: list[Sample]
    times: Array
    changed: Array | None  # The blocks that differ from the last detection's; None to detect all.
    usual_change: float

    @property
    def unchanged(self) -> bool:
        return self.changed is not None and not self.changed.any()


def _share(changed: Array | None) -> float:
    """The share of the picture that a region round these blocks covers."""
    if changed is None:
        return 1.0
    return float(areas(region_around(changed))) if changed.any() else 0.0


class _Shot:
    """Gathers frames, and decides when a keyframe is due and how much of it is detected."""

    def __init__(self, schedule: Schedule, first: ShrunkFrame) -> None:
        self.schedule, self.samples, self.times = schedule, [first.sample], [first.frame.seconds]
        self.latest = self.detected = self.whole = first

    @property
    def has_new_frames(self) -> bool:
        return len(self.times) > 1

    def add(self, shrunk: ShrunkFrame) -> None:
        self.latest = shrunk
        self.times.append(shrunk.frame.seconds)
        if shrunk.sample.seconds - self.samples[-1].seconds >= FLOW_STEP_S:
            self.samples.append(shrunk.sample)

    def is_due(self, following: Frame) -> bool:
        """Whether the latest frame must be a keyframe, as the following one would be too late."""
        schedule, last = self.schedule, self.samples[0]
        if schedule.every:
            return following.index - last.index > schedule.every
        since_s = following.seconds - last.seconds - 0.002
        if since_s <= schedule.gap_s or not schedule.budget:
            return since_s > schedule.gap_s
        return since_s > schedule.wait_s(_share(self._changes()))

    def keyframe(self) -> Keyframe:
        """Makes the latest frame a keyframe."""
        latest, samples = self.latest, self.samples
        if samples[-1] is not latest.sample:
            samples.append(latest.sample)
        times, changed = np.array(self.times), self._changes()
        keyframe = Keyframe(latest.frame, samples, times, changed, latest.usual_change)
        self.samples, self.times = [latest.sample], [latest.frame.seconds]
        self.detected = self.detected if keyframe.unchanged else latest
        self.whole = latest if changed is None else self.whole
        return keyframe

    def _changes(self) -> Array | None:
        since_whole_s = self.latest.frame.seconds - self.whole.frame.seconds
        if self.schedule.every or since_whole_s >= MAX_STILL_S:
            return None
        difference = cv2.absdiff(self.latest.thumbnail, self.detected.thumbnail)
        if not (changed := difference > STILL_CHANGE).any():
            return changed
        if not self.schedule.budget:
            return None
        clearly = difference > CLEAR_CHANGE
        changed = clearly if clearly.any() else changed
        return changed if _share(changed) < MAX_REGION else None


def keyframes(
    frames: Iterable[Frame], schedule: Schedule, usual_change: float = 0.0
) -> Iterator[Keyframe]:
    """One at each end of a shot, and in between as the schedule says."""
    shot = None
    for shrunk in shrunk_frames(frames, usual_change):
        if shot and shot.has_new_frames and (shrunk.opens_shot or shot.is_due(shrunk.frame)):
            yield shot.keyframe()
        if shot and not shrunk.opens_shot:
            shot.add(shrunk)
        else:
            shot, times = _Shot(schedule, shrunk), np.array([shrunk.frame.seconds])
            yield Keyframe(shrunk.frame, [shrunk.sample], times, None, shrunk.usual_change)
    if shot and shot.has_new_frames:
        yield shot.keyframe()
