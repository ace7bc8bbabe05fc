"""How many of one graph's relations another graph of the same footage has too."""

import numpy as np

from i2vcli.boxes import iou
from i2vcli.graph.model import Relation, SceneGraph

MOMENTS, SAME_IOU = 5, 0.3


def _boxes(graph: SceneGraph, id: int, seconds: np.ndarray) -> np.ndarray:
    frames, track = np.searchsorted(graph.video.frame_times(), seconds), graph.tracks_by_id()[id]
    return np.vstack([track.boxes_filled(frame, frame + 1) for frame in frames.tolist()])


def is_same(one: Relation, own: SceneGraph, other: Relation, theirs: SceneGraph) -> bool:
    """The same predicate and zone, at a time that both share, of objects in the same places."""
    start_s, end_s = max(one.seconds[0], other.seconds[0]), min(one.seconds[1], other.seconds[1])
    if (one.predicate, one.zone) != (other.predicate, other.zone) or start_s > end_s + 0.3:
        return False
    moments, parties = np.linspace(start_s, end_s, MOMENTS), []
    for relation, graph in ((one, own), (other, theirs)):
        ids = [id for id in (relation.subject, relation.object) if id is not None]
        parties.append(np.array([_boxes(graph, id, moments) for id in ids]))
    orders = [1, -1] if one.symmetric or other.symmetric else [1]
    return len(parties[0]) == len(parties[1]) and any(
        iou(parties[0], parties[1][::order]).mean(axis=1).min() > SAME_IOU for order in orders
    )


def kept(graph: SceneGraph, other: SceneGraph) -> int:
    """Of those that `graph` shows, the number that `other` holds, shown or implied."""
    return sum(any(is_same(one, graph, c, other) for c in other.events) for one in graph.relations)
