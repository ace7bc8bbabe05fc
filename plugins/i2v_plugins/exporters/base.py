"""A base for formats that hold one video."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.backends import Exporter, SceneGraph


class OneVideoExporter(Exporter):
    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> str:
        ((name, graph),) = graphs.items()
        return self.text(name, graph, folder)

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        raise NotImplementedError


def one_line(text: str) -> str:
    """A label cannot start a line of its own, nor carry characters that XML forbids."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
