"""A COCO dataset of the analysed frames."""

from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from i2v_plugins.exporters.base import BOXES_AT_ONCE, OneVideoExporter, rows_in_order
from i2vcli.backends import SCENE, SceneGraph, sides


class CocoExporter(OneVideoExporter):
    """Boxes as COCO annotations with a `track_id`. Frames count from 1."""

    suffix = ".coco.json"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> Iterator[bytes]:
        video, names = graph.video, sorted({track.label for track in graph.objects} - {SCENE})
        labels = {label: number for number, label in enumerate(names, start=1)}
        size = {"width": video.width, "height": video.height}
        numbers = range(video.analysed[0] + 1, video.analysed[1] + 1)
        yield b'{"info":' + to_json({"description": f"Model-labelled by i2v: {name}"})
        yield from _listed(
            "images", ({"id": n, "file_name": f"{n:06}.jpg", **size} for n in numbers)
        )
        yield from _listed("categories", ({"id": n, "name": label} for label, n in labels.items()))
        yield from _listed("annotations", _annotations(graph, labels))
        yield b"}\n"


def _listed(key: str, items: Iterable[object]) -> Iterator[bytes]:
    yield b',"%b":[' % key.encode()
    for number, some in enumerate(batched(items, BOXES_AT_ONCE, strict=False)):
        yield (b"," if number else b"") + to_json(some)[1:-1]
    yield b"]"


def _annotations(graph: SceneGraph, labels: dict[str, int]) -> Iterator[dict[str, object]]:
    tracks, number = graph.tracks_by_id(), 0
    for rows in rows_in_order(graph):
        boxes = np.hstack([rows.boxes[:, :2], sides(rows.boxes)]).round(2).tolist()
        for frame, id, box in zip(rows.frames.tolist(), rows.ids.tolist(), boxes, strict=True):
            yield {
                "id": (number := number + 1),
                "image_id": frame + 1,
                "category_id": labels[tracks[id].label],
                "bbox": box,
                "area": round(box[2] * box[3], 2),
                "iscrowd": 0,
                "score": tracks[id].score,
                "track_id": id,
            }
