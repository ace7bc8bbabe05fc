"""What moved between two grey frames: single points, the background, or the whole shot."""

import cv2
import numpy as np

from i2vcli.graph.boxes import Array

_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
# With fewer agreeing points than this, saying that the camera stood is the safer guess.
MIN_BACKGROUND_POINTS = 8
# Below this many pixels, motion is noise that would add up to a drift.
STILL_PIXELS = 0.06
# A cut loses more than this share of corners; a fast pan or a flash keeps more.
CUT_KEEPS = 0.2
MIN_PATCH_LIKENESS = 0.8


def follow_points(
    before: Array, after: Array, points: Array, guesses: Array, levels: int = 4
) -> tuple[Array, Array]:
    """Where `points` (N, 2) went, searching from `guesses`; and which of them were found."""
    if not len(points):
        return points, np.zeros(0, bool)
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        points.astype(np.float32),
        guesses.astype(np.float32),
        winSize=(13, 13),
        maxLevel=levels,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return found.reshape(-1, 2), status.ravel().astype(bool)


def corners(grey: Array, without_boxes: Array, count: int = 80) -> Array:
    """Points (N, 2) that are easy to follow, spread over the picture outside the boxes."""
    half = grey[::2, ::2]
    mask = np.full(half.shape, 255, np.uint8)
    for x1, y1, x2, y2 in (without_boxes / 2 + [-3, -3, 4, 4]).clip(0).astype(int):
        mask[y1:y2, x1:x2] = 0
    found = cv2.goodFeaturesToTrack(half, count, 0.005, max(half.shape) / 20, mask=mask)
    return np.zeros((0, 2)) if found is None else found.reshape(-1, 2) * 2


def background_motion(before: Array, after: Array, points: Array) -> tuple[complex, complex, Array]:
    """Background points p went to turn * p + shift. Also gives the points that are left."""
    found, ok = follow_points(before, after, points, points)
    points, found = points[ok], found[ok]
    if len(points) >= MIN_BACKGROUND_POINTS:
        matrix, agree = cv2.estimateAffinePartial2D(points, found, ransacReprojThreshold=1.5)
        if matrix is not None and agree.sum() >= max(MIN_BACKGROUND_POINTS, len(points) / 5):
            turn, shift = complex(*matrix[:, 0]), complex(*matrix[:, 2])
            moved = np.median(np.linalg.norm(found - points, axis=1)) > STILL_PIXELS
            if moved and abs(turn - 1) < 0.3:
                return turn, shift, found
    return 1, 0, found


def is_cut(before: Array, after: Array) -> bool:
    """Whether next to nothing in one frame can be followed into the other and back."""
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
        > MIN_PATCH_LIKENESS
        for here, moved in zip(points[kept], there[kept], strict=True)
    )
    return alike < CUT_KEEPS * len(points)


def _patch(grey: Array, centre: Array) -> Array:
    return cv2.getRectSubPix(grey, (21, 21), centre.tolist())
