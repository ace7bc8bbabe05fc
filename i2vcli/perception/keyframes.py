"""Chooses the frames that get the detector, and those that get optical flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from i2vcli.backends import Sample
from i2vcli.boxes import Array, areas
from i2vcli.perception.attention import Attention
from i2vcli.perception.regions import region_around
from i2vcli.perception.schedule import MAX_REGION, MAX_STRETCH, Schedule
from i2vcli.perception.shots import ShrunkFrame
from i2vcli.video.frame import Frame

# Flow over longer steps is cheaper, and loses fast objects.
FLOW_STEP_S = 0.065
# No block changed by more grey levels than this: the last detections still hold.
STILL_CHANGE = 6
# A region holds the blocks that changed by more than this, which leaves and noise seldom do.
CLEAR_CHANGE = 12
MAX_STILL_S = 10.0  # Then the whole picture is detected again, changed or not.
SURPRISE = 2.0  # The picture changes this many times faster than it did: flow is about to fail.


@dataclass
class Keyframe:
    """A frame to detect, with the samples and frame times since the keyframe before it."""

    frame: Frame
    samples: list[Sample]
    times: Array
    changed: Array | None  # The blocks to detect around; None to detect all.
    stirred: Array | None  # All that differ from the last detection's, unless nearly all do.
    usual_change: float

    @property
    def unchanged(self) -> bool:
        return self.changed is not None and not self.changed.any()


def share_of(changed: Array | None) -> float:
    """The share of the picture that a region round these blocks covers."""
    if changed is None:
        return 1.0
    return float(areas(region_around(changed))) if changed.any() else 0.0


class _Shot:
    """Gathers frames, and decides when a keyframe is due and how much of it is detected."""

    def __init__(self, schedule: Schedule, attention: Attention, first: ShrunkFrame) -> None:
        self.schedule, self.samples, self.times = schedule, [first.sample], [first.frame.seconds]
        self.latest = self.looked = self.detected = self.whole = first
        self.attention = attention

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
        schedule, attention, last = self.schedule, self.attention, self.samples[0]
        if schedule.every:
            return following.index - last.index > schedule.every
        since_s, gap_s = following.seconds - last.seconds - 0.002, schedule.gap_s
        if not schedule.budget:  # On one beat, so that another frame rate gives the same looks.
            return last.seconds + since_s > (round(last.seconds / gap_s) + 1) * gap_s
        if since_s <= gap_s / 2 or (since_s <= gap_s and attention.saved < 1):
            return False
        stirred = self._stirred()
        heeded = None if stirred is None else attention.heeded(stirred)
        if attention.saved >= 1 and self._is_in_doubt(heeded):
            return True
        if since_s <= gap_s:
            return False
        share = self._to_detect(stirred)[1]
        since_s -= max(-attention.saved, 0) / schedule.rate(share)
        if since_s <= (wait_s := schedule.wait_s(share)):
            return False
        return since_s > MAX_STRETCH * wait_s or heeded is None or not attention.is_calm(heeded)

    def _is_in_doubt(self, heeded: Array | None) -> bool:
        is_faster = (
            self.latest.usual_change > SURPRISE * self.looked.usual_change + STILL_CHANGE / 3
        )
        return is_faster or (heeded is not None and self.attention.is_sudden(heeded))

    def keyframe(self) -> Keyframe:
        """Makes the latest frame a keyframe."""
        latest, samples = self.latest, self.samples
        if samples[-1] is not latest.sample:
            samples.append(latest.sample)
        times = np.array(self.times)
        changed, _ = self._to_detect(stirred := self._stirred())
        keyframe = Keyframe(latest.frame, samples, times, changed, stirred, latest.usual_change)
        self.samples, self.times, self.looked = [latest.sample], [latest.frame.seconds], latest
        self.detected = self.detected if keyframe.unchanged else latest
        self.whole = latest if keyframe.changed is None else self.whole
        return keyframe

    def _stirred(self) -> Array | None:
        difference = cv2.absdiff(self.latest.thumbnail, self.detected.thumbnail)
        faintly, clearly = difference > STILL_CHANGE, difference > CLEAR_CHANGE
        if 2 * np.count_nonzero(faintly) > faintly.size:
            return None
        return clearly if clearly.any() else faintly

    def _to_detect(self, stirred: Array | None) -> tuple[Array | None, float]:
        """The blocks to detect around, or None for all; and their region's share of the picture."""
        since_whole_s = self.latest.frame.seconds - self.whole.frame.seconds
        if self.schedule.every or since_whole_s >= MAX_STILL_S or stirred is None:
            return None, 1.0
        share = share_of(changed := self.attention.heeded(stirred))
        is_part = self.schedule.budget and share < MAX_REGION
        return (changed, share) if is_part or not share else (None, 1.0)


class KeyframePlanner:
    """One at each end of a shot, and in between as the schedule says."""

    def __init__(self, schedule: Schedule, attention: Attention) -> None:
        self.schedule, self.attention = schedule, attention
        self._shot: _Shot | None = None

    def add(self, shrunk: ShrunkFrame) -> list[Keyframe]:
        """Takes the next frame, and gives the keyframes that it settles."""
        shot, frame = self._shot, shrunk.frame
        if shot and not shrunk.opens_shot:
            due = [shot.keyframe()] if shot.has_new_frames and shot.is_due(frame) else []
            shot.add(shrunk)
            return due
        due, self._shot = self.flush(), _Shot(self.schedule, self.attention, shrunk)
        times = np.array([frame.seconds])
        return [*due, Keyframe(frame, [shrunk.sample], times, None, None, shrunk.usual_change)]

    def flush(self) -> list[Keyframe]:
        """Makes the latest frame a keyframe, unless it is one."""
        return [self._shot.keyframe()] if self._shot and self._shot.has_new_frames else []

    def keyframes(self, frames: Iterable[ShrunkFrame]) -> Iterator[Keyframe]:
        for shrunk in frames:
            yield from self.add(shrunk)
        yield from self.flush()
