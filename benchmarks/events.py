"""Checks the default graph of each real clip against the event lists in events.yaml."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from common import HERE, parser, table

import i2vcli
from i2vcli.boxes import centres, sides
from i2vcli.documents import read_yaml
from i2vcli.graph.model import Relation, SceneGraph, seen_at


def cast(actor: str, actors: dict[str, list[str]], graph: SceneGraph) -> set[int]:
    label, *point = actors.get(actor, [actor])
    tracks = [track for track in graph.objects if label in ("*", track.label)]
    if not point:
        return {track.id for track in tracks}
    seconds, x, y = map(float, point)
    frame, place = round(seconds * graph.video.fps), (x * graph.video.width, y * graph.video.height)
    tracks, boxes = seen_at(tracks, frame)
    off_centre = np.abs((centres(boxes) - place) / sides(boxes)).max(axis=1)
    return {tracks[off_centre.argmin()].id} if off_centre.min(initial=9) < 0.6 else set()


def matching(event: list[str], actors: dict[str, Any], graph: SceneGraph) -> Iterator[Relation]:
    subjects, others = (cast(actor, actors, graph) for actor in (event[0], event[2]))
    predicates = event[1].lstrip("~").split("|")
    for relation in graph.relations:
        ids = (relation.subject, relation.object)
        orders = [ids, ids[::-1]] if event[1][0] == "~" or relation.predicate == "meet" else [ids]
        if (
            (predicates == ["*"] or relation.predicate in predicates)
            and any(first in subjects and second in others for first, second in orders)
            and relation.seconds[0] < float(event[4])
            and relation.seconds[1] > float(event[3])
        ):
            yield relation


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--relink", action="store_true", help="reuse the last run's tracks")
    arguments = options.parse_args()
    pipeline, rows = i2vcli.Pipeline(), []
    for clip, lists in read_yaml(HERE / "events.yaml").data.items():
        video = arguments.data / clip
        saved = arguments.work / "events" / f"{video.stem}.graph.json"
        graph = pipeline.infer(tracks=saved) if arguments.relink else pipeline.infer(video)
        i2vcli.write_graph(graph, saved)
        must, never, actors = lists.get("must", []), lists["never"], lists.get("actors", {})
        missed = [event for event in must if not any(matching(event, actors, graph))]
        broken = [event for event in never if any(matching(event, actors, graph))]
        for kind, events in (("missed", missed), ("wrongly said", broken)):
            for event in events:
                print(f"{video.stem}: {kind}: {', '.join(event)}")
        counts = (len(must) - len(missed), len(must), len(never) - len(broken), len(never))
        rows.append((video.stem, len(graph.relations), *counts))
    totals = ("all", *np.sum([row[1:] for row in rows], axis=0))
    table(("clip", "relations", "found", "of", "kept out", "of"), [*rows, totals])


if __name__ == "__main__":
    main()
