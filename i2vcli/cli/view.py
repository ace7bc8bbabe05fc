"""`i2v view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import Force, Sound, option
from i2vcli.cli.output import say


def view(
    graph: Annotated[
        Path, Argument(help="A graph, a folder of them, or a video to draw zones on.")
    ],
    video: Annotated[Path | None, option("PATH", "Its video, if that has moved.")] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="HTML", help="Default: NAME.html.")
    ] = None,
    sound: Sound = False,
    force: Force = False,
) -> None:
    """Make a page that plays the video beside its scene graph."""
    from i2vcli.browse.page import view as write_page

    say(f"Open {write_page(graph, video, output, sound=sound, force=force)} in a browser.")
