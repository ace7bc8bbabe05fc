"""Sparse optical flow."""

import numpy as np

from i2vcli.boxes import Array


def follow_points(
    before: Array, after: Array, points: Array, guesses: Array, levels: int = 4
) -> tuple[Array, Array]:
    """Where `points` (N, 2) went, searching from `guesses`; and which of them were found."""
    import cv2

    if not len(points):
        return points, np.zeros(0, bool)
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        points.astype(np.float32),
        guesses.astype(np.float32),
        winSize=(13, 13),
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return found.reshape(-1, 2), status.ravel().astype(bool)
