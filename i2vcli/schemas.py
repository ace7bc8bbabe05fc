"""JSON Schemas of the file formats. `python -m i2vcli.schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from i2vcli.files import write_text
from i2vcli.graph.model import SceneGraph
from i2vcli.rcb.model import RuleFile

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def graph_schema() -> dict[str, Any]:
    return _DIALECT | SceneGraph.model_json_schema()


def rule_schema() -> dict[str, Any]:
    """The models' schema, widened by the shorthands that the reader spells out."""
    schema = RuleFile.model_json_schema()
    parts = schema["$defs"]
    condition = {"$ref": "#/$defs/Condition"}
    for name in ("Rule", "Condition"):
        fields = parts[name]["properties"]
        for key in fields.keys() & {"sequence", "while", "all", "any", "product"}:
            fields[key] = condition | {"description": fields[key].get("description", key)}
        for key in fields.keys() & {"subject", "object", "aliases", "hides"}:
            fields[key] = {"type": ["array", "string"], "items": {"type": "string"}}
    shorthands = [{"type": ["string", "number"]}, {"type": "array", "items": condition}]
    parts["Condition"] = {"anyOf": [*shorthands, parts["Condition"]]}
    family = {"type": "object", "required": ["each", "infer"]}  # Any value may be a $name.
    parts["Rule"] = {"anyOf": [parts["Rule"], family]}
    return _DIALECT | schema


def schema_text(schema: dict[str, Any]) -> str:
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    write_text(Path(sys.argv[1], "scene-graph.schema.json"), schema_text(graph_schema()))
    write_text(Path(sys.argv[1], "rules.schema.json"), schema_text(rule_schema()))
