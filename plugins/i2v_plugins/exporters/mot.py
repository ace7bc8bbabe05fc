"""MOTChallenge's result file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from i2v_plugins.exporters.base import OneVideoExporter, rows_in_order
from i2vcli.backends import SceneGraph, sides


class MotExporter(OneVideoExporter):
    """Tracks as MOT rows. The format has no labels: choose them with `infer --classes`."""

    suffix = ".txt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> Iterator[str]:
        scores = {track.id: max(track.score, 0.001) for track in graph.objects}  # 0 means ignore.
        for rows in rows_in_order(graph):
            boxes = np.hstack([rows.boxes[:, :2] + 1, sides(rows.boxes)]).tolist()
            listed = zip(rows.frames.tolist(), rows.ids.tolist(), boxes, strict=True)
            yield "".join(
                f"{frame + 1},{id},{x:.2f},{y:.2f},{w:.2f},{h:.2f},{scores[id]:.3f},-1,-1,-1\n"
                for frame, id, (x, y, w, h) in listed
            )
