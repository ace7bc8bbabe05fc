"""i2v's own format."""

from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter
from i2vcli.backends import Content, SceneGraph, graph_json


class JsonExporter(OneVideoExporter):
    """The i2v scene graph."""

    suffix = ".graph.json"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> Content:
        return graph_json(graph, folder)
