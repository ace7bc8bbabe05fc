"""UT-Interaction through `infer`: with the shipped rules, and after `train-sgg` on the other set.

A clip's class is the surest of the six in its default graph, and wrong if the graph says none.
The shipped rules were written on set 1, and their thresholds for a push on both sets.
"""

import csv
import json
from pathlib import Path

import cv2
import numpy as np
from common import parser, quiet, table, unpacked

import i2vcli
from i2vcli.boxes import areas
from i2vcli.graph.model import SceneGraph, seen_at
from i2vcli.video.provenance import frame_reader

VERBS = {"shake_hands": "shake hands with", "hug": "hug", "point": "point at"}
VERBS |= {verb: verb for verb in ("kick", "punch", "push")}
MUTUAL = {"shake_hands", "hug"}
AT_REST, AT_HEIGHT = [0.03], [0.5, 0.6]  # The stills of a clip, as shares of its length.


def predicted(graph: SceneGraph) -> str | None:
    for relation in sorted(graph.relations, key=lambda relation: -relation.score):
        for name, verb in VERBS.items():
            if relation.predicate in (verb, f"{verb} someone"):
                return name
    return None


def stills(graph: SceneGraph, name: str, folder: Path) -> list[dict[str, object]]:
    """Pictures with the clip's class as their label, and the detector's largest people."""
    numbers, pictures = [int(at * graph.video.frames) for at in AT_REST + AT_HEIGHT], []
    for frame in frame_reader(graph.video)(numbers):
        people = (track for track in graph.objects if track.label == "person")
        boxes = seen_at(people, frame.index)[1]
        boxes = boxes[np.argsort(-areas(boxes))[: 1 if name == "point" else 2]]
        file = folder / f"{Path(graph.video.path).stem}-{frame.index}.png"
        cv2.imwrite(str(file), frame.rgb()[..., ::-1])
        both = [[0, VERBS[name], 1], [1, VERBS[name], 0]][: 1 + (name in MUTUAL)]
        relations = (
            [[0, "point at someone"]] if name == "point" else both if len(boxes) == 2 else []
        )
        objects = [{"id": n, "label": "person", "box": b} for n, b in enumerate(boxes.tolist())]
        is_doing = len(boxes) and frame.index not in numbers[: len(AT_REST)]
        relations = relations if is_doing else []
        pictures.append({"file": file.name, "objects": objects, "relations": relations})
    return pictures


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quiet()
    folder = unpacked(arguments.data / "events/ut-interaction.tar", arguments.work)
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    pipeline, sets, work = i2vcli.Pipeline(), {}, arguments.work / "interactions"
    for number in "12":
        classes = {folder / clip["file"]: clip["class"] for clip in clips if clip["set"] == number}
        made = i2vcli.infer_files(pipeline, list(classes), None, work / f"graphs-{number}")
        graphs = [i2vcli.read_graph(outcome.output) for outcome in made]
        sets[number] = [(graph, classes[Path(graph.video.path)]) for graph in graphs]
    rows = []
    for number, other in ("12", "21"):
        (pictures := work / f"stills-{other}").mkdir(exist_ok=True)
        labelled = [one for graph, name in sets[other] for one in stills(graph, name, pictures)]
        (pictures / "labels.json").write_text(json.dumps({"pictures": labelled}))
        i2vcli.train_sgg(run := work / f"probe-{other}", images=pictures, method="probe")
        taught, own = i2vcli.Pipeline(model=run), sets[number]
        shipped = [predicted(graph) == name for graph, name in own]
        learned = [predicted(taught.infer(tracks=graph)) == name for graph, name in own]
        rows.append((number, len(own), 100 * np.mean(shipped), 100 * np.mean(learned)))
    table(("set", "clips", "shipped rules, %", "after train-sgg on the other set, %"), rows)


if __name__ == "__main__":
    main()
