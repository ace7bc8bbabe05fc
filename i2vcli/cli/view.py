"""`i2v view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import option
from i2vcli.cli.output import say


def view(
    graph: Annotated[Path, Argument(help="A graph from `i2v infer`.")],
    video: Annotated[Path | None, option("PATH", "Its video, if that has moved.")] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="HTML", help="Default: NAME.html.")
    ] = None,
) -> None:
    """Make a page that plays the video beside its scene graph."""
    from i2vcli.browse.page import view as write_page

    say(f"Open {write_page(graph, video, output)} in a browser.")
