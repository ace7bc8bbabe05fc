"""Whether default graphs say what people say of the `actions` clips, and whether search finds them.

The first half of labels.csv is for tuning. The second is only ever scored.
"""

import csv
import re
from itertools import chain
from pathlib import Path

import snowballstemmer
from common import parser, quiet, table, unpacked

import i2vcli
from i2vcli.graph.model import SceneGraph

STEMMER = snowballstemmer.stemmer("english")
FILLERS = "a an the and or of on in at to with is are be do from by for into up out off down"
FILLERS += " someone another over away next his her their its then person people"
SUREST, CAPTIONS = 3, 3


def stems(text: str) -> set[str]:
    words = set(re.findall("[a-z]+", text.lower())) - set(FILLERS.split())
    return set(STEMMER.stemWords(words))


def is_said(predicate: str, clip: dict[str, str]) -> bool:
    """Whether people say it of this clip, as the data's README defines that."""
    captions = clip["all_captions"].split("|")
    if len(captions) < CAPTIONS:
        return bool(stems(predicate) & stems(clip["label"]))
    verb = stems(predicate.split()[0])
    return sum(bool(verb & stems(caption)) for caption in captions) >= CAPTIONS


def surest(graph: SceneGraph) -> list[str]:
    best_first = sorted(graph.relations, key=lambda relation: -relation.score)
    return list(dict.fromkeys(relation.predicate for relation in best_first))[:SUREST]


def halves(folder: Path) -> dict[str, list[dict[str, str]]]:
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    return {"tuning": clips[: len(clips) // 2], "scoring": clips[len(clips) // 2 :]}


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quiet()
    folder = unpacked(arguments.data / "events/actions.tar", arguments.work)
    graphs = arguments.work / "action-graphs"
    list(i2vcli.infer_files(i2vcli.Pipeline(), sorted(folder.glob("*.mp4")), None, graphs))
    rows, every = [], chain(*halves(folder).values())
    labels = {Path(clip["file"]).stem: clip["label"] for clip in every}
    for half, clips in halves(folder).items():
        said = found = 0
        for clip in clips:
            name = Path(clip["file"]).stem
            graph = i2vcli.read_graph(graphs / f"{name}.graph.json")
            said += any(is_said(predicate, clip) for predicate in surest(graph))
            first = i2vcli.search([graphs], clip["label"].replace("_", " "))[0]
            found += labels[first.video] == clip["label"]  # Eight labels have two clips each.
        rows.append((half, len(clips), 100 * said / len(clips), 100 * found / len(clips)))
    table(("half", "clips", "the graph says it, %", "search puts it first of all 64, %"), rows)


if __name__ == "__main__":
    main()
