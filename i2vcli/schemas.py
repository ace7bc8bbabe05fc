"""JSON Schemas of the file formats. `python -m i2vcli.schemas FOLDER` writes them."""

import sys
from pathlib import Path

from i2vcli.files import write_text
from i2vcli.graph.model import SceneGraph
from i2vcli.rcb.schema import DIALECT, rule_schema, schema_text


def graph_schema() -> dict[str, object]:
    return DIALECT | SceneGraph.model_json_schema()


if __name__ == "__main__":
    write_text(Path(sys.argv[1], "scene-graph.schema.json"), schema_text(graph_schema()))
    write_text(Path(sys.argv[1], "rules.schema.json"), schema_text(rule_schema()))
