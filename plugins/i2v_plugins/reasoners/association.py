"""Greedy association (Shang et al., 2017): relations of single frames, joined over time."""

import numpy as np

from i2vcli.backends import Array, Intervals, Pairs, iou, means

MIN_IOU = 0.5


def continues(pairs: Pairs) -> Array:
    """For each time step, whether both boxes overlap those of the time step before."""
    boxes = pairs.objects.boxes
    steady = iou(boxes, np.roll(boxes, 1, axis=0)) >= MIN_IOU
    return steady[pairs.subject] & steady[pairs.object] & ~pairs.opens_row


def associate(scores: Array, continuing: Array) -> Intervals:
    """A time step with a score extends the relation before it if it can, or else starts a new one.

    The tracks have settled which box follows which, so the greedy choice has one candidate.
    """
    found = scores > 0
    extends = found & np.roll(found, 1) & continuing
    starts = np.flatnonzero(found & ~extends)
    ends = np.flatnonzero(found & ~np.roll(extends, -1)) + 1
    return Intervals(starts, ends, means(scores, starts, ends))
