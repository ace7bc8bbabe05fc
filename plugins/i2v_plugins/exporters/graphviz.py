"""Graphviz's DOT language."""

from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.backends import SceneGraph


def _quoted(text: object) -> str:
    escaped = one_line(str(text)).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


class GraphvizExporter(OneVideoExporter):
    """A drawing of the objects that are in relations: `dot -Tsvg NAME.dot`."""

    suffix = ".dot"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        network = graph.to_networkx()
        lines = ["rankdir=LR"]
        for node, values in network.nodes(data=True):
            is_zone = values["kind"] == "zone"
            label = values["label"] if is_zone else f"{values['label']} {node}"
            shape = "box" if is_zone else "ellipse"
            if network.degree(node):
                lines.append(f"{_quoted(node)} [label={_quoted(label)}, shape={shape}]")
        for subject, other, values in network.edges(data=True):
            label = "{predicate} {start_s:.1f}–{end_s:.1f} s".format(**values)
            way = "none" if values["symmetric"] else "forward"
            lines.append(
                f"{_quoted(subject)} -> {_quoted(other)} [label={_quoted(label)}, dir={way}]"
            )
        return "".join(
            [f"digraph {_quoted(name)} {{\n", *(f"  {line};\n" for line in lines), "}\n"]
        )
