"""The whole picture as an object. It acts where nothing tracked can: hands at work, a landscape."""

import numpy as np

from i2vcli.graph.model import SCENE, SceneGraph, Track


def scene_track(graph: SceneGraph) -> Track:
    video, number = graph.video, max((track.id for track in graph.objects), default=0) + 1
    number = 0 if video.source else number  # The next graph of a camera goes on counting.
    first, end = video.analysed
    whole = np.broadcast_to([0.0, 0.0, video.width, video.height], (end - first, 4))
    return Track(id=number, label=SCENE, frames=(first, end), boxes=whole)
