"""i2v's own format."""

from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter
from i2vcli.graph.io import graph_json
from i2vcli.graph.model import SceneGraph


class JsonExporter(OneVideoExporter):
    """The i2v scene graph."""

    suffix = ".graph.json"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        return graph_json(graph, folder)
