"""Ids that stay the same while a tracker changes its mind."""

from collections.abc import Sequence

import numpy as np

from i2vcli.boxes import iou
from i2vcli.graph.model import Track

SAME_BOX_IOU = 0.5


def _shared_frames(one: Track, other: Track) -> int:
    """In how many frames both have much the same box."""
    start, end = max(one.frames[0], other.frames[0]), min(one.frames[1], other.frames[1])
    if start >= end:
        return 0
    return int((iou(one.boxes_in(start, end), other.boxes_in(start, end)) > SAME_BOX_IOU).sum())


class Identities:
    """A track takes the id of the earlier one that it agrees with longest."""

    def __init__(self, next_id: int = 1) -> None:
        self.next_id = next_id
        self.known: dict[int, Track] = {}  # As each was last seen.
        self.merged: dict[int, int] = {}  # Ids that turned out to be another's.

    def assign(self, tracks: Sequence[Track], *, have_ended: bool = False) -> None:
        ids = list(self.known)
        shared = np.array([[_shared_frames(new, self.known[id]) for id in ids] for new in tracks])
        pairs = np.argwhere(shared.reshape(len(tracks), len(ids))).tolist()
        chosen: dict[int, int] = {}
        for row, column in sorted(pairs, key=lambda at: -shared[*at]):
            if (id := ids[column]) not in chosen.values():
                if row not in chosen:
                    chosen[row] = id
                elif id in self.known and shared[row, column] > self.known[id].visible.sum() / 2:
                    self.merged[id] = chosen[row]
                    del self.known[id]
        for row, track in sorted(enumerate(tracks), key=lambda one: one[1].frames[0]):
            if row not in chosen:
                chosen[row], self.next_id = self.next_id, self.next_id + 1
            track.id = chosen[row]
            self.merged.pop(track.id, None)
            self.known[track.id] = track
            if have_ended:
                del self.known[track.id]
