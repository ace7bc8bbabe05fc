"""A first rule file, with the schema that lets an editor check and complete it."""

from pathlib import Path

from i2vcli.files import read_text, write_text
from i2vcli.schemas import rule_schema, schema_text

SCHEMA_NAME = "i2v-rules.schema.json"


def write_starter(path: Path) -> None:
    write_text(path.with_name(SCHEMA_NAME), schema_text(rule_schema()))
    starter = read_text(Path(__file__).with_suffix(".yaml"))
    write_text(path, f"# yaml-language-server: $schema={SCHEMA_NAME}\n{starter}")
