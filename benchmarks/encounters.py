"""Walking and standing together on CAVIAR's true boxes: F1 over pairs and frames.

With --fit it also searches the thresholds of the two rules, and scores each sequence with those
that the other sequences chose.
"""

import csv
import json
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from common import parser, quiet, table, unpacked

import i2vcli
from i2vcli.graph.model import SceneGraph

PREDICATES = {"moving": ("move with",), "interacting": ("stand with", "meet")}
GRID = list(product((0.9, 1.0, 1.2, 1.4), (1.7, 2.0, 2.3), (0.2, 0.25, 0.3, 0.4)))
Marks = set[tuple[int, int, int]]  # Two ids, and a frame.


def read_sequence(file: Path) -> SceneGraph:
    rows = []
    for frame in ElementTree.parse(file).iter("frame"):
        for thing in frame.iterfind("objectlist/object"):
            x, y, w, h = (float(thing.find("box").get(key)) for key in ("xc", "yc", "w", "h"))
            label = "handbag" if thing.findtext(".//role") == "leaving object" else "person"
            box = [x - w / 2, y - h / 2, x + w / 2, y + h / 2]
            rows.append((int(frame.get("number")), int(thing.get("id")), label, box))
    return SceneGraph.from_boxes(rows, 384, 288, 25)


def read_truth(file: Path) -> dict[tuple[str, str], Marks]:
    truth = defaultdict(set)
    with file.open() as opened:
        for row in csv.DictReader(opened):
            pairs = combinations(sorted(map(int, row["members"].split())), 2)
            frames = range(int(row["first_frame"]), int(row["last_frame"]) + 1)
            truth[row["sequence"], row["situation"]] |= {(*p, f) for p, f in product(pairs, frames)}
    return truth


def counts(graph: SceneGraph, situation: str, truth: Marks) -> list[int]:
    """Those that both have, and those that each has."""
    found = {
        (*sorted((relation.subject, relation.object)), frame)
        for relation in graph.events
        if relation.predicate in PREDICATES[situation]
        for frame in range(*relation.frames)
    }
    return [len(found & truth), len(found), len(truth)]


def f1(counted: np.ndarray) -> np.ndarray:
    return 200 * counted[..., 0] / np.maximum(counted[..., 1] + counted[..., 2], 1)


def thresholds(file: Path, side: float, group: float, going: float) -> Path:
    """A rule file that replaces the three shipped facts."""
    conditions = {
        "side by side": {"measure": "distance", "under": side, "soft": 0.12, "smooth": 1.5},
        "within a group": {"measure": "distance", "under": group, "soft": 0.15, "smooth": 1.5},
        "both going": {"measure": "joint speed", "over": going, "soft": 0.05, "smooth": 0.6},
    }
    rules = [{"name": k, "infer": k, "show": "never", "while": v} for k, v in conditions.items()]
    file.write_text(json.dumps({"rules": rules}))
    return file


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--fit", action="store_true")
    arguments = options.parse_args()
    quiet()
    folder = unpacked(arguments.data / "events/caviar.tar.xz", arguments.work)
    truth = read_truth(folder / "group-intervals.csv")
    tracks = {file.parent.name: read_sequence(file) for file in sorted(folder.glob("*/*.xml"))}

    def counted(*rules: Path) -> np.ndarray:
        """(sequences, situations, 3)."""
        pipeline = i2vcli.Pipeline(rules=list(rules))
        graphs = {name: pipeline.infer(tracks=own) for name, own in tracks.items()}
        return np.array(
            [[counts(g, s, truth[n, s]) for s in PREDICATES] for n, g in graphs.items()]
        )

    rows = [("shipped, which was fitted on all", *f1(counted().sum(axis=0)))]
    if arguments.fit:
        tried = np.array([counted(thresholds(arguments.work / "fit.yaml", *one)) for one in GRID])
        best = f1(tried.sum(axis=1)).sum(axis=1).argmax()
        chosen = f1(tried.sum(axis=1, keepdims=True) - tried).sum(axis=2).argmax(axis=0)
        rows.append((f"best on all: {GRID[best]}", *f1(tried[best].sum(axis=0))))
        rows.append(("each left out", *f1(tried[chosen, np.arange(len(tracks))].sum(axis=0))))
    table(("thresholds", *PREDICATES), rows)


if __name__ == "__main__":
    main()
