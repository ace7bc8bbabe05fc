"""i2v's own format."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.backends import Optionless
from i2vcli.graph.io import graph_json
from i2vcli.graph.model import SceneGraph


class JsonExporter(Optionless):
    """The i2v scene graph."""

    suffix = ".graph.json"
    needs_all_relations = False
    holds_many = False

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> str:
        (graph,) = graphs.values()
        return graph_json(graph, folder)
