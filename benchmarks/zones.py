"""Entries and crossings on PETS's true tracks, beside a plain point-in-polygon count."""

import json
from collections import Counter

import numpy as np
from common import parser, quiet, table
from matplotlib.path import Path as Polygon

import i2vcli
from i2vcli.graph.model import SceneGraph
from i2vcli.tracks.sources import read_one

AREAS = {
    "junction": [[0.45, 0.38], [0.8, 0.38], [0.8, 0.62], [0.45, 0.62]],
    "left": [[0, 0], [0.35, 0], [0.35, 1], [0, 1]],
    "wedge": [[0.3, 0.3], [0.9, 0.45], [0.5, 0.9]],
}
GATES = {"gate at 0.3": 0.3, "gate at 0.5": 0.5, "gate at 0.7": 0.7}  # Upright, and a pixel wide.


def feet(graph: SceneGraph) -> list[np.ndarray]:
    size = (graph.video.width, graph.video.height)
    boxes = (track.boxes[track.visible] for track in graph.objects)
    return [
        (np.c_[own[:, ::2].mean(axis=1), own[:, 3]] / size).clip(1e-6, 1 - 1e-6) for own in boxes
    ]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quiet()
    truth = read_one(arguments.data / "videos/PETS09-S2L1/gt.txt")
    gates = {name: [[x, 0], [x + 0.001, 0], [x + 0.001, 1], [x, 1]] for name, x in GATES.items()}
    arguments.work.mkdir(parents=True, exist_ok=True)
    (rules := arguments.work / "zones.yaml").write_text(json.dumps({"zones": AREAS | gates}))
    found = Counter((r.predicate, r.zone) for r in i2vcli.infer(tracks=truth, rules=rules).events)
    rows = []
    for name, corners in AREAS.items():
        changes = (np.diff(Polygon(corners).contains_points(path) * 1) for path in feet(truth))
        rows.append((f"enter {name}", sum((c > 0).sum() for c in changes), found["enter", name]))
    for name, x in GATES.items():
        crossings = sum(np.diff(path[:, 0] > x).sum() for path in feet(truth))
        rows.append((f"cross {name}", crossings, found["cross", name]))
    table(("event", "point in polygon", "i2v"), rows)


if __name__ == "__main__":
    main()
