"""Detects only where the picture changed, and keeps what was found elsewhere."""

import cv2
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
# A closer look sees a window of this side at about twice the usual scale.
CLOSE_FROM_PIXELS, CLOSE_SIDE, CLOSE_PIXELS, CLOSE_LOOKS = 1_500_000, 0.24, 0.28, 2


def region_around(changed: Array, boxes: Array | None = None) -> Array:
    """A box around the changed blocks (H, W) and these boxes (N, 4). All are in fractions."""
    rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
    blocks = np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]) / _extent(changed)
    parts = np.vstack([blocks, np.zeros((0, 4)) if boxes is None else boxes])
    hull = np.concatenate([parts[:, :2].min(axis=0), parts[:, 2:].max(axis=0)])
    size = (sides(hull) + 2 * MARGIN).clip(MIN_SIDE, 1)
    corner = (centres(hull) - size / 2).clip(0, 1 - size)
    return np.concatenate([corner, corner + size]).round(6)


def blocks_under(boxes: Array, shape: tuple[int, ...], margin: int = 0) -> Array:
    """Which blocks (H, W) these boxes touch. The margin is in blocks."""
    blocks, scaled = np.zeros(shape, bool), boxes * box_scale(shape[::-1])
    corners = np.hstack([np.floor(scaled[:, :2]) - margin, np.ceil(scaled[:, 2:]) + margin])
    for x1, y1, x2, y2 in corners.clip(0).astype(int):
        blocks[y1:y2, x1:x2] = True
    return blocks


def detect_changes(
    detector: Detector, frame: Frame, changed: Array | None, known: Detections, schedule: Schedule
) -> tuple[Detections, float]:
    """What is there now, and the pixels that were spent. `changed` is None to detect everywhere."""
    if changed is None:
        return detector.detect_window(frame, WHOLE, schedule.pixels(1)), schedule.pixels(1)
    extent = box_scale(frame.size)
    stale = _touched(known.boxes / extent, changed)
    # A person who only waves must be seen whole.
    region = region_around(changed, known.boxes[stale & (known.scores >= MIN_KNOWN_SCORE)] / extent)
    found = detector.detect_window(frame, region, pixels := schedule.pixels(float(areas(region))))
    fresh = _touched(found.boxes / extent, changed) | _well_inside(found.boxes / extent, region)
    stale |= _well_inside(known.boxes / extent, region)
    fresh |= (iou(found.boxes[:, None], known.boxes[stale]) > SAME_IOU).any(axis=1)
    return Detections.joined([found[fresh], known[~stale]]), pixels


def look_closer(
    detector: Detector, frame: Frame, unexplained: Array, found: Detections
) -> tuple[Detections, float]:
    """In a large picture, small things that moved get a window at a larger scale."""
    spent, extent, blocks = 0.0, box_scale(frame.size), unexplained.astype(np.float32)
    reach = (np.array(blocks.shape[::-1]) * (CLOSE_SIDE - 2 * MARGIN)).astype(int).clip(1)
    for _ in range(CLOSE_LOOKS if np.prod(frame.size) >= CLOSE_FROM_PIXELS else 0):
        if not blocks.any():
            break
        density = cv2.blur(blocks, reach.tolist(), borderType=cv2.BORDER_CONSTANT)
        densest = np.argwhere(density >= 0.999 * density.max())
        middle = densest[np.abs(densest - np.median(densest, axis=0)).sum(axis=1).argmin()]
        corner = ((middle[::-1] + 0.5) / blocks.shape[::-1] - CLOSE_SIDE / 2).clip(
            0, 1 - CLOSE_SIDE
        )
        window = np.r_[corner, corner + CLOSE_SIDE].round(6)
        close = detector.detect_window(frame, window, CLOSE_PIXELS)
        is_small = (sides(close.boxes / extent) < CLOSE_SIDE / 2).all(axis=1)
        is_whole = _well_inside(close.boxes / extent, window, MARGIN / 8)
        found = Detections.joined([found, close[is_small & is_whole]])
        blocks[blocks_under(window[None], blocks.shape)], spent = 0, spent + CLOSE_PIXELS
    return found, spent


def _well_inside(boxes: Array, region: Array, margin: float = MARGIN / 2) -> Array:
    """Clear of the region's edges, which may cut an object, unless they are the picture's too."""
    inner = np.where(region == WHOLE, WHOLE, region + np.array([1, 1, -1, -1]) * margin)
    return np.asarray(((boxes[:, :2] >= inner[:2]) & (boxes[:, 2:] <= inner[2:])).all(axis=1))


def _extent(changed: Array) -> Array:
    return box_scale(changed.shape[::-1])


def _touched(boxes: Array, changed: Array) -> Array:
    return np.array([(blocks_under(b[None], changed.shape) & changed).any() for b in boxes], bool)
