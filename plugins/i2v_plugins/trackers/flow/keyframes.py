"""Chooses the frames that get the detector, and those that get optical flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
from av.video.reformatter import VideoReformatter

from i2v_plugins.trackers.flow.pace import MAX_WINDOW, Pace
from i2v_plugins.trackers.flow.windows import window_around
from i2vcli.graph.boxes import Array, areas
from i2vcli.video.frame import Frame, size_with_area
from i2vcli.video.motion import is_cut

# Flow runs at this many pixels a side, on average: more follows small objects better, slower.
FLOW_SIDE = 480
# Flow over longer steps is cheaper, and loses fast objects.
FLOW_STEP_S = 0.065
# A frame is checked for a cut when it changes this much (grey levels), and more than is usual.
CUT_CHANGE, CUT_SURPRISE = 10.0, 2.0
# No block of 8×8 pixels changed by more grey levels than this: the last detections still hold.
STILL_CHANGE = 6
# A window holds the blocks that changed by more than this, which leaves and noise seldom do.
CLEAR_CHANGE = 12
MAX_STILL_S = 10.0  # Then the whole picture is detected again, changed or not.


@dataclass
class Sample:
    index: int
    seconds: float
    grey: Array


@dataclass
class Segment:
    """The samples from one keyframe to the next, both included. A shot opens with just one."""

    samples: list[Sample]
    keyframe: Frame
    changed: Array | None  # The blocks that differ from the last detection's; None to detect all.
    usual_change: float  # What a resumed run needs to find the same cuts.

    @property
    def unchanged(self) -> bool:
        return self.changed is not None and not self.changed.any()


@dataclass
class _Seen:
    frame: Frame
    sample: Sample
    thumbnail: Array
    usual_change: float


def _look(frames: Iterable[Frame], usual_change: float) -> Iterator[tuple[_Seen, bool]]:
    """Each frame, and whether it opens a shot."""
    scaler = VideoReformatter()
    last = None
    for frame in frames:
        size = size_with_area(frame.size, FLOW_SIDE)
        grey = frame.grey((max(size[0] // 8, 4) * 8, max(size[1] // 8, 4) * 8), scaler)
        thumbnail = cv2.resize(grey, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
        opens = True
        if last is not None and not frame.follows_pause:
            change = cv2.norm(thumbnail, last.thumbnail, cv2.NORM_L1) / thumbnail.size
            suspect = change > max(CUT_CHANGE, CUT_SURPRISE * usual_change)
            opens = suspect and is_cut(last.sample.grey, grey)
            usual_change = usual_change if opens else (usual_change + change) / 2
        last = _Seen(frame, Sample(frame.index, frame.seconds, grey), thumbnail, usual_change)
        yield last, opens


def _changed(seen: _Seen, other: _Seen, levels: int) -> Array:
    return cv2.absdiff(seen.thumbnail, other.thumbnail) > levels


def _share(changed: Array | None) -> float:
    """Of the picture, that a window around these blocks covers."""
    if changed is None:
        return 1.0
    return float(areas(window_around(changed))) if changed.any() else 0.0


class _Shot:
    """Gathers a segment, and decides when it ends and how much of its keyframe is detected."""

    def __init__(self, pace: Pace, first: _Seen) -> None:
        self.pace, self.samples = pace, [first.sample]
        self.latest = self.detected = self.whole = first

    @property
    def is_open(self) -> bool:
        return self.latest.sample is not self.samples[0]

    def add(self, seen: _Seen) -> None:
        self.latest = seen
        if seen.sample.seconds - self.samples[-1].seconds >= FLOW_STEP_S:
            self.samples.append(seen.sample)

    def is_due(self, following: Frame) -> bool:
        """Whether the latest frame must be a keyframe, as the following one would be too late."""
        pace, last = self.pace, self.samples[0]
        if pace.every:
            return following.index - last.index > pace.every
        since_s = following.seconds - last.seconds - 0.002
        if since_s <= pace.gap_s or not pace.budget:
            return since_s > pace.gap_s
        changed = self._changes(self.latest)
        return since_s > pace.wait_s(_share(changed))

    def close(self) -> Segment:
        seen = self.latest
        samples = self.samples + [seen.sample] * (self.samples[-1] is not seen.sample)
        segment = Segment(samples, seen.frame, self._changes(seen), seen.usual_change)
        self.samples = [seen.sample]
        self.detected = self.detected if segment.unchanged else seen
        self.whole = seen if segment.changed is None else self.whole
        return segment

    def _changes(self, seen: _Seen) -> Array | None:
        if self.pace.every or seen.frame.seconds - self.whole.frame.seconds >= MAX_STILL_S:
            return None
        if not (changed := _changed(seen, self.detected, STILL_CHANGE)).any():
            return changed
        if not self.pace.budget:
            return None
        clearly = _changed(seen, self.detected, CLEAR_CHANGE)
        changed = clearly if clearly.any() else changed
        return changed if _share(changed) < MAX_WINDOW else None


def segments(frames: Iterable[Frame], pace: Pace, usual_change: float) -> Iterator[Segment]:
    """A keyframe at each end of a shot, and in between as `pace` says."""
    shot = None
    for seen, opens_shot in _look(frames, usual_change):
        if shot and shot.is_open and (opens_shot or shot.is_due(seen.frame)):
            yield shot.close()
        if shot and not opens_shot:
            shot.add(seen)
        else:
            shot = _Shot(pace, seen)
            yield Segment([seen.sample], seen.frame, None, seen.usual_change)
    if shot and shot.is_open:
        yield shot.close()
