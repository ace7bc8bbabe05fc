"""MOTChallenge's result file."""

from pathlib import Path

import numpy as np

from i2v_plugins.exporters.base import OneVideoExporter
from i2vcli.backends import SceneGraph, rows_of, sides


class MotExporter(OneVideoExporter):
    """Tracks as MOT rows. The format has no labels: choose them with `infer --classes`."""

    suffix = ".txt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        rows = rows_of(graph.objects)
        rows = rows[np.lexsort((rows.ids, rows.frames))]
        scores = {track.id: max(track.score, 0.001) for track in graph.objects}  # 0 means ignore.
        boxes = np.hstack([rows.boxes[:, :2] + 1, sides(rows.boxes)]).tolist()
        return "".join(
            f"{frame + 1},{id},{x:.2f},{y:.2f},{width:.2f},{height:.2f},{scores[id]:.3f},-1,-1,-1\n"
            for frame, id, (x, y, width, height) in zip(
                rows.frames.tolist(), rows.ids.tolist(), boxes, strict=True
            )
        )
