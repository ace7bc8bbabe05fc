"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option


def option(metavar: str, help: str) -> object:
    return Option(metavar=metavar, help=help)


Config = Annotated[Path | None, Option(metavar="YAML", help="Settings; flags win over them.")]
Device = Annotated[str | None, Option(metavar="NAME", help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[int | None, Option(metavar="N", help="Seeds whatever is random.")]
Rules = Annotated[
    list[Path] | None,
    Option("--rules", metavar="PATH", help="A rule file or folder to add. Repeatable."),
]
JsonFlag = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
