"""`i2v export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from i2vcli.cli.options import Force, Output, option
from i2vcli.cli.output import counted, say


def export(
    graphs: Annotated[list[Path], Argument(metavar="GRAPH...", help="Graphs, or folders of them.")],
    format: Annotated[
        str, option("NAME", "coco, csv, graphml, graphviz, mot, sqlite, text, vidvrd or webvtt.")
    ],
    output: Output = None,
    force: Force = False,
) -> None:
    """Write graphs in another format."""
    from i2vcli.browse.export import export as write

    if files := write(graphs, format, output, force=force):
        say(f"Wrote {files[0] if len(files) == 1 else counted(len(files), 'file')}.")
