"""Shrinks each frame, and finds the cuts between shots."""

from dataclasses import dataclass

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from i2vcli.backends import Sample
from i2vcli.boxes import Array
from i2vcli.perception.camera import MIN_BACKGROUND_POINTS, corners
from i2vcli.video.flow import follow_points
from i2vcli.video.frame import Frame, amplified, gain_for, size_with_area

# Flow runs at this many pixels a side, on average: more follows small objects better, slower.
FLOW_SIDE = 480
BLOCK = 8  # A thumbnail has one pixel for each block of this side.
# A frame is checked for a cut when it changes this much (grey levels), and more than is usual.
CUT_CHANGE, CUT_SURPRISE = 10.0, 2.0
# A cut loses more than this share of corners; a fast pan or a flash keeps more.
CUT_KEEPS = 0.2
MIN_PATCH_CORRELATION = 0.8
SAME_LAYOUT, SIMILAR_LAYOUT, SAME_TONES = 0.8, 0.45, 0.935  # Correlations.
SLOW_FRAMES_S = 0.12
GAIN_STEP = 0.3


@dataclass
class ShrunkFrame:
    frame: Frame
    sample: Sample
    thumbnail: Array
    opens_shot: bool
    usual_change: float  # From frame to frame. A resumed run needs it to find the same cuts.


class Shrinker:
    """Takes the frames of one video in order."""

    def __init__(self, usual_change: float = 0.0) -> None:
        self.usual_change, self._scaler, self._gain = usual_change, VideoReformatter(), 1.0
        self._last: ShrunkFrame | None = None

    def shrink(self, frame: Frame) -> ShrunkFrame:
        width, height = (max(side // BLOCK, 4) for side in size_with_area(frame.size, FLOW_SIDE))
        grey = frame.grey((width * BLOCK, height * BLOCK), self._scaler)
        thumbnail = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
        # The gain moves in steps, or every block would seem to change with it.
        if abs(np.log((wanted := gain_for(thumbnail)) / self._gain)) >= GAIN_STEP:
            self._gain = wanted
        grey, thumbnail, opens = amplified(grey, self._gain), amplified(thumbnail, self._gain), True
        if (last := self._last) is not None and not frame.follows_pause:
            change = cv2.norm(thumbnail, last.thumbnail, cv2.NORM_L1) / thumbnail.size
            suspect = change > max(CUT_CHANGE, CUT_SURPRISE * self.usual_change)
            opens = suspect and is_cut(last.sample.grey, grey, frame.seconds - last.frame.seconds)
            self.usual_change = self.usual_change if opens else (self.usual_change + change) / 2
        sample = Sample(frame.index, frame.seconds, grey)
        self._last = ShrunkFrame(frame, sample, thumbnail, opens, self.usual_change)
        return self._last


def is_cut(before: Array, after: Array, apart_s: float) -> bool:
    """Whether next to nothing in one frame can be followed into the other and back."""
    if _looks_alike(before, after, apart_s):
        return False
    before, after = cv2.equalizeHist(before), cv2.equalizeHist(after)
    points = corners(before, np.zeros((0, 4)))
    if len(points) < MIN_BACKGROUND_POINTS:  # Out of a blank picture, try the other way.
        before, after = after, before
        points = corners(before, np.zeros((0, 4)))
    there, ok = follow_points(before, after, points, points)
    back, ok_back = follow_points(after, before, there, there)
    kept = ok & ok_back & (np.linalg.norm(back - points, axis=1) < 1.5)
    # In fine texture, flow settles on any blob, so the surroundings must agree as well.
    alike = sum(
        cv2.matchTemplate(_patch(before, here), _patch(after, moved), cv2.TM_CCOEFF_NORMED).item()
        > MIN_PATCH_CORRELATION
        for here, moved in zip(points[kept], there[kept], strict=True)
    )
    return alike < CUT_KEEPS * len(points)


def _looks_alike(before: Array, after: Array, apart_s: float) -> bool:
    """At a glance. Flow fails on a blank wall, in a blur, and at three frames a second."""
    small = [cv2.resize(grey, (32, 20), interpolation=cv2.INTER_AREA) for grey in (before, after)]
    layout = cv2.matchTemplate(small[1], small[0][3:-3, 6:-6], cv2.TM_CCOEFF_NORMED).max()
    tones = [np.sqrt(np.bincount(grey.ravel() // 8, minlength=32) / grey.size) for grey in small]
    has_layout = min(grey.std() for grey in small) > 2
    may_differ = apart_s > SLOW_FRAMES_S and tones[0] @ tones[1] > SAME_TONES
    return bool(has_layout and layout > (SIMILAR_LAYOUT if may_differ else SAME_LAYOUT))


def _patch(grey: Array, centre: Array) -> Array:
    return cv2.getRectSubPix(grey, (21, 21), centre.tolist())
