"""Draws 100 relations at random from the graphs of actions.py, as sheets of frames to judge."""

from pathlib import Path

import cv2
import numpy as np
from common import parser

import i2vcli
from i2vcli.graph.model import Relation, SceneGraph, seen_at
from i2vcli.video.provenance import frame_reader

DRAWN, COLUMNS, ROWS = 100, 2, 10
FRAMES, WIDTH, HEIGHT, TITLE = 4, 200, 140, 18
GREEN, YELLOW, WHITE = (0, 255, 0), (0, 255, 255), (255, 255, 255)


def strip(graph: SceneGraph, relation: Relation, number: int) -> np.ndarray:
    """Frames from across the relation, with the subject in green and the object in yellow."""
    canvas = np.zeros((TITLE + HEIGHT, FRAMES * WIDTH, 3), np.uint8)
    indices = np.unique(np.linspace(*relation.frames, 2 * FRAMES + 1)[1::2].astype(int))
    colours = {relation.subject: GREEN, relation.object: YELLOW}
    scale = min(WIDTH / graph.video.width, HEIGHT / graph.video.height)
    for place, frame in enumerate(frame_reader(graph.video)(indices.tolist())):
        tile = cv2.resize(frame.rgb()[..., ::-1], None, None, scale, scale, cv2.INTER_AREA)
        for track, box in zip(*seen_at(graph.objects, frame.index), strict=True):
            if track.id in colours:
                cv2.rectangle(tile, *(box * scale).astype(int).reshape(2, 2), colours[track.id])
        canvas[TITLE:, place * WIDTH :][: len(tile), : tile.shape[1]] = tile
    labels = {track.id: track.label for track in graph.objects}
    words = f"{labels[relation.subject]} {relation.predicate} {labels.get(relation.object, '')}"
    title = f"{number}. {words} ({relation.score:.2f})"
    cv2.putText(canvas, title, (2, TITLE - 4), cv2.FONT_HERSHEY_SIMPLEX, 0.5, WHITE, 1, cv2.LINE_AA)
    return canvas


def main() -> None:
    work: Path = parser(__doc__).parse_args().work
    graphs = map(i2vcli.read_graph, sorted((work / "action-graphs").glob("*.graph.json")))
    every = [(graph, relation) for graph in graphs for relation in graph.relations]
    drawn = np.sort(np.random.default_rng(0).choice(len(every), DRAWN, replace=False))
    strips = np.array([strip(*every[index], number) for number, index in enumerate(drawn, 1)])
    for number, sheet in enumerate(strips.reshape(-1, ROWS, COLUMNS, *strips.shape[1:]), 1):
        cv2.imwrite(str(work / f"judging-{number}.png"), np.vstack(list(map(np.hstack, sheet))))
    print(f"{DRAWN} of {len(every)} relations are in {work}/judging-*.png")


if __name__ == "__main__":
    main()
