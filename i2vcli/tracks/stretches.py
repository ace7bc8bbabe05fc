"""Tracks by stretches of time, so that a day's need not be worked on at once."""

from itertools import pairwise

import numpy as np

from i2vcli.graph.model import SceneGraph, Track


def cut_to(tracks: list[Track], start: int, end: int) -> list[Track]:
    """The part of each track within these frames."""
    kept = []
    for track in tracks:
        frames = (max(track.frames[0], start), min(track.frames[1], end))
        if frames[0] < frames[1]:
            kept.append(
                track.model_copy(update={"frames": frames, "boxes": track.boxes_in(*frames)})
            )
    return kept


def stretches(graph: SceneGraph, most_boxes: int) -> list[tuple[int, int]]:
    """Ranges of frames that cover what was analysed, each with about so many boxes at most."""
    first, end = graph.video.analysed
    if (count := -(-sum(len(track.boxes) for track in graph.objects) // most_boxes)) <= 1:
        return [(first, end)]
    starts, ends = np.array([track.frames for track in graph.objects]).T
    size = graph.video.frames + 1
    boxes = np.cumsum(
        np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
    )
    cuts = np.searchsorted(boxes, boxes[-1] * np.arange(1, count) / count).clip(first, end)
    return list(pairwise(np.unique([first, *cuts, end]).tolist()))
