"""Chooses the frames that get the detector, and those that get optical flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
from av.video.reformatter import VideoReformatter

from i2vcli.graph.boxes import Array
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
MAX_STILL_S = 5.0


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
    unchanged: bool = False  # The keyframe looks like the last one that was detected.
    usual_change: float = 0.0  # What a resumed run needs to find the same cuts.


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
        if last is not None:
            change = cv2.norm(thumbnail, last.thumbnail, cv2.NORM_L1) / thumbnail.size
            suspect = change > max(CUT_CHANGE, CUT_SURPRISE * usual_change)
            opens = suspect and is_cut(last.sample.grey, grey)
            usual_change = usual_change if opens else (usual_change + change) / 2
        last = _Seen(frame, Sample(frame.index, frame.seconds, grey), thumbnail, usual_change)
        yield last, opens


def segments(
    frames: Iterable[Frame], gap_s: float, every: int | None, usual_change: float
) -> Iterator[Segment]:
    """A keyframe at each end of a shot, and in between at most `gap_s` or `every` frames apart."""
    samples: list[Sample] = []
    detected: _Seen | None = None

    def close(seen: _Seen) -> Segment:
        nonlocal samples, detected
        if not samples or samples[-1] is not seen.sample:
            samples.append(seen.sample)
        unchanged = (
            every is None
            and detected is not None
            and seen.frame.seconds - detected.frame.seconds < MAX_STILL_S
            and cv2.norm(seen.thumbnail, detected.thumbnail, cv2.NORM_INF) <= STILL_CHANGE
        )
        segment = Segment(samples, seen.frame, unchanged, seen.usual_change)
        samples, detected = [seen.sample], detected if unchanged else seen
        return segment

    last = None
    for seen, opens_shot in _look(frames, usual_change):
        now = seen.sample
        if last is not None and last.sample is not samples[0]:
            since_s, since = now.seconds - samples[0].seconds, now.index - samples[0].index
            if opens_shot or (since > every if every else since_s > gap_s + 0.002):
                yield close(last)
        if opens_shot:
            samples, detected = [], None
            yield close(seen)
        elif now.seconds - samples[-1].seconds >= FLOW_STEP_S:
            samples.append(now)
        last = seen
    if last is not None and last.sample is not samples[0]:
        yield close(last)
