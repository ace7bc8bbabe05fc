"""A COCO dataset of the analysed frames."""

from pathlib import Path

import numpy as np
from pydantic_core import to_json

from i2v_plugins.exporters.base import OneVideoExporter
from i2vcli.backends import SceneGraph, rows_of, sides


class CocoExporter(OneVideoExporter):
    """Boxes as COCO annotations with a `track_id`. Frames count from 1."""

    suffix = ".coco.json"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        video, tracks, rows = graph.video, graph.tracks_by_id(), rows_of(graph.objects)
        labels = {
            label: n for n, label in enumerate(sorted({t.label for t in graph.objects}), start=1)
        }
        boxes = np.hstack([rows.boxes[:, :2], sides(rows.boxes)]).round(2).tolist()
        listed = zip(rows.frames.tolist(), rows.ids.tolist(), boxes, strict=True)
        annotations = [
            {
                "id": number,
                "image_id": frame + 1,
                "category_id": labels[tracks[id].label],
                "bbox": box,
                "area": round(box[2] * box[3], 2),
                "iscrowd": 0,
                "score": tracks[id].score,
                "track_id": id,
            }
            for number, (frame, id, box) in enumerate(listed, start=1)
        ]
        size = {"width": video.width, "height": video.height}
        numbers = range(video.analysed[0] + 1, video.analysed[1] + 1)
        dataset = {
            "info": {"description": f"Model-labelled by i2v: {name}"},
            "images": [{"id": n, "file_name": f"{n:06}.jpg", **size} for n in numbers],
            "categories": [{"id": number, "name": label} for label, number in labels.items()],
            "annotations": annotations,
        }
        return to_json(dataset).decode() + "\n"
