"""Detects only where the picture changed, and keeps what was found elsewhere."""

import numpy as np

from i2vcli.backends import Detections, Detector
from i2vcli.boxes import Array, areas, box_scale, centres, iou, sides
from i2vcli.perception.schedule import Schedule
from i2vcli.video.frame import Frame

WHOLE = np.array([0.0, 0.0, 1.0, 1.0])
# In fractions of the picture. A detector needs some surroundings to know what it sees.
MARGIN, MIN_SIDE = 0.04, 0.35
SAME_IOU = 0.5
MIN_KNOWN_SCORE = 0.6  # A less sure box does not widen a region.


def region_around(changed: Array, boxes: Array | None = None) -> Array:
    """A box around the changed blocks (H, W) and these boxes (N, 4). All are in fractions."""
    rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
    blocks = np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]) / _extent(changed)
    parts = np.vstack([blocks, np.zeros((0, 4)) if boxes is None else boxes])
    hull = np.concatenate([parts[:, :2].min(axis=0), parts[:, 2:].max(axis=0)])
    size = (sides(hull) + 2 * MARGIN).clip(MIN_SIDE, 1)
    corner = (centres(hull) - size / 2).clip(0, 1 - size)
    return np.concatenate([corner, corner + size]).round(6)


def detect_changes(
    detector: Detector, frame: Frame, changed: Array | None, known: Detections, schedule: Schedule
) -> Detections:
    """`changed` is None to detect everywhere."""
    if changed is None:
        return detector.detect_window(frame, WHOLE, schedule.pixels(1))
    extent = box_scale(frame.size)
    stale = _touched(known.boxes / extent, changed)
    # A person who only waves must be seen whole.
    region = region_around(changed, known.boxes[stale & (known.scores >= MIN_KNOWN_SCORE)] / extent)
    found = detector.detect_window(frame, region, schedule.pixels(float(areas(region))))
    fresh = _touched(found.boxes / extent, changed) | _well_inside(found.boxes / extent, region)
    stale |= _well_inside(known.boxes / extent, region)
    fresh |= (iou(found.boxes[:, None], known.boxes[stale]) > SAME_IOU).any(axis=1)
    return Detections.joined([found[fresh], known[~stale]])


def _well_inside(boxes: Array, region: Array) -> Array:
    """Clear of the region's edges, which may cut an object, unless they are the picture's too."""
    inner = np.where(region == WHOLE, WHOLE, region + np.array([1, 1, -1, -1]) * MARGIN / 2)
    return np.asarray(((boxes[:, :2] >= inner[:2]) & (boxes[:, 2:] <= inner[2:])).all(axis=1))


def _extent(changed: Array) -> Array:
    return box_scale(changed.shape[::-1])


def _touched(boxes: Array, changed: Array) -> Array:
    blocks = boxes * _extent(changed)
    blocks = np.hstack([np.floor(blocks[:, :2]), np.ceil(blocks[:, 2:])]).astype(int)
    return np.array([changed[y1:y2, x1:x2].any() for x1, y1, x2, y2 in blocks], bool)
