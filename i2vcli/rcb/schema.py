"""The JSON Schema of rule files, for editors."""

import json

from i2vcli.rcb.model import RuleFile

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_WORDS = {"type": ["array", "string"], "items": {"type": "string"}}


def rule_schema() -> dict[str, object]:
    """The models' schema, widened by the shorthands that the reader spells out."""
    schema = RuleFile.model_json_schema()
    parts = schema["$defs"]
    condition = {"$ref": "#/$defs/Condition"}
    for name in ("Rule", "Condition"):
        fields = parts[name]["properties"]
        for key in fields.keys() & {"sequence", "while", "all", "any", "product"}:
            fields[key] = condition | {"description": fields[key].get("description", key)}
        for key in fields.keys() & {"subject", "object", "aliases", "hides", "label"}:
            fields[key] = _WORDS
    for name in ("Condition", "AttributeSpec"):
        fields = parts[name]["properties"]
        fields["rather than"] = fields["rather_than"] = fields["rather_than"] | _WORDS
        fields["rather than"].pop("anyOf", None)
    parts["Rule"]["properties"]["as fact"] = parts["Rule"]["properties"]["as_fact"]
    shorthands = [{"type": ["string", "number"]}, {"type": "array", "items": condition}]
    parts["Condition"] = {"anyOf": [*shorthands, parts["Condition"]]}
    family = {"type": "object", "required": ["each", "infer"]}  # Each value may be a $name.
    parts["Rule"] = {"anyOf": [parts["Rule"], family]}
    return DIALECT | schema


def schema_text(schema: dict[str, object]) -> str:
    return json.dumps(schema, indent=1) + "\n"
