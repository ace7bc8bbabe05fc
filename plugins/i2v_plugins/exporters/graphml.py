"""GraphML, for Gephi, yEd and networkx."""

from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.backends import SceneGraph


class GraphMlExporter(OneVideoExporter):
    """Objects and zones as nodes, and each relation as an edge with its times."""

    suffix = ".graphml"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        import networkx

        network = graph.to_networkx()
        for *_, values in (*network.nodes(data=True), *network.edges(data=True)):
            values.update({k: one_line(v) for k, v in values.items() if isinstance(v, str)})
        network = networkx.relabel_nodes(network, lambda node: one_line(str(node)))
        return "\n".join(
            ['<?xml version="1.0" encoding="UTF-8"?>', *networkx.generate_graphml(network), ""]
        )
