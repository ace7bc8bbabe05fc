"""A first rule file, with the schema that lets an editor check and complete it."""

from pathlib import Path

from i2vcli.errors import UsageError
from i2vcli.files import read_text
from i2vcli.ownership import Origin, OutputGuard
from i2vcli.rcb.schema import rule_schema, schema_text


def write_starter(path: Path, *, force: bool = False) -> None:
    guard = OutputGuard([], force=force)
    if path.exists() and not force:
        raise UsageError(f"{path}: already exists. Name another file, or add --force.")
    rules = guard.named(path, Origin("starter rules", path))
    origin = Origin("rule schema", path.parent)
    schema = OutputGuard([]).chosen(path.parent, "i2v-rules", ".schema.json", origin)
    schema.write(schema_text(rule_schema()))
    starter = read_text(Path(__file__).with_suffix(".yaml"))
    rules.write(f"# yaml-language-server: $schema={schema.path.name}\n{starter}")
