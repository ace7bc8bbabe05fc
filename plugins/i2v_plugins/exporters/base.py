"""A base for formats that hold one video."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from i2vcli.backends import Content, Exporter, MotRows, SceneGraph, cut_to, rows_of, stretches

BOXES_AT_ONCE = 50_000


class OneVideoExporter(Exporter):
    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> Content:
        ((name, graph),) = graphs.items()
        return self.text(name, graph, folder)

    def text(self, name: str, graph: SceneGraph, folder: Path) -> Content:
        raise NotImplementedError


def rows_in_order(graph: SceneGraph) -> Iterator[MotRows]:
    """All its boxes, by frame and then by id, a stretch of time at a go."""
    for first, end in stretches(graph, BOXES_AT_ONCE):
        rows = rows_of(cut_to(graph.objects, first, end))
        yield rows[np.lexsort((rows.ids, rows.frames))]


def one_line(text: str) -> str:
    """A label cannot start a line of its own, nor carry characters that XML forbids."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
