"""Greedy association (Shang et al., 2017): relations of single frames, joined over time."""

import numpy as np

from i2vcli.facts.cells import means
from i2vcli.facts.pairs import Pairs
from i2vcli.graph.boxes import Array, iou
from i2vcli.rcb.episodes import Episodes

MIN_IOU = 0.5


def continues(pairs: Pairs) -> Array:
    """For each cell, whether both boxes overlap those of the cell before."""
    boxes = pairs.objects.boxes
    steady = iou(boxes, np.roll(boxes, 1, axis=0)) >= MIN_IOU
    return steady[pairs.subject] & steady[pairs.object] & ~pairs.opens_row


def associate(scores: Array, continuing: Array) -> Episodes:
    """A cell with a score extends the relation before it if it can, or else starts a new one.

    The tracks have settled which box follows which, so the greedy choice has one candidate.
    """
    found = scores > 0
    extends = found & np.roll(found, 1) & continuing
    starts = np.flatnonzero(found & ~extends)
    ends = np.flatnonzero(found & ~np.roll(extends, -1)) + 1
    return Episodes(starts, ends, means(scores, starts, ends))
