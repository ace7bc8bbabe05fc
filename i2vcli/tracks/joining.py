"""Joins given tracks that are fragments of one object. It goes by their boxes alone."""

from collections.abc import Sequence

import numpy as np

from i2vcli.boxes import iou
from i2vcli.graph.model import Track

MAX_GAP_S = 2.0
END_IOU, SHARED_IOU = 0.3, 0.5  # Of two ends across a gap; and over frames that both have.


def merged_tracks(tracks: Sequence[Track]) -> Track:
    """One track with the first's id and label. Where several have a box, the earlier's counts."""
    start, end = min(t.frames[0] for t in tracks), max(t.frames[1] for t in tracks)
    boxes = np.full((end - start, 4), np.nan)
    for track in reversed(tracks):
        boxes[np.flatnonzero(track.visible) + track.frames[0] - start] = track.boxes[track.visible]
    score = np.average([t.score for t in tracks], weights=[t.visible.sum() + 1e-9 for t in tracks])
    return tracks[0].model_copy(
        update={"frames": (start, end), "boxes": boxes, "score": round(float(score), 3)}
    )


def _likeness(earlier: Track, later: Track) -> float:
    """Above 1 if they are one object."""
    shared = (later.frames[0], min(earlier.frames[1], later.frames[1]))
    if shared[0] < shared[1]:
        return iou(earlier.boxes_filled(*shared), later.boxes_filled(*shared)).mean() / SHARED_IOU
    return float(iou(earlier.boxes[earlier.visible][-1], later.boxes[later.visible][0])) / END_IOU


def join_fragments(tracks: Sequence[Track], fps: float) -> list[Track]:
    ended, going = list[Track](), list[Track]()
    for new in sorted((one for one in tracks if one.visible.any()), key=lambda one: one.frames[0]):
        since = new.frames[0] - MAX_GAP_S * fps
        ended += [one for one in going if one.frames[1] < since]
        going = [one for one in going if one.frames[1] >= since]
        fits = [_likeness(one, new) if one.label == new.label else 0 for one in going]
        if max(fits, default=0) > 1:
            whole = merged_tracks([going[best := int(np.argmax(fits))], new])
            gap = slice(going[best].frames[1] - whole.frames[0], new.frames[0] - whole.frames[0])
            whole.boxes[gap] = whole.boxes_filled(*whole.frames)[gap].round(1)
            going[best] = whole
        else:
            going.append(new)
    return sorted(ended + going, key=lambda one: one.id)
