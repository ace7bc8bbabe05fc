"""`i2v watch`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import (
    Classes,
    Config,
    Detector,
    Device,
    Model,
    NoPixels,
    Preset,
    Rules,
    Student,
    flags,
    option,
)
from i2vcli.cores import cores_shared
from i2vcli.errors import UsageError


def watch(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...", help="An RTSP or HTTP address, a camera's number, or - for stdin."
        ),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="Where the graphs go.")
    ] = Path("graphs"),
    rules: Rules = None,
    post: Annotated[str | None, option("URL", "Also send each event there, as JSON.")] = None,
    clips: Annotated[
        str | None, option("PATTERN", 'Keep the video round such events: "person enter door".')
    ] = None,
    per: Annotated[str, option("TIME", "How long each graph is.")] = "10m",
    preset: Preset = None,
    detector: Detector = None,
    student: Student = None,
    classes: Classes = None,
    no_pixels: NoPixels = False,
    model: Model = None,
    config: Config = None,
    device: Device = None,
) -> None:
    """Watch cameras: print events as they happen, and store graphs."""
    given = flags(locals())
    from i2vcli.durations import seconds_in

    if not 5 <= (graph_s := seconds_in("--per", per)) <= 3600:
        raise UsageError("--per: a graph lasts from 5 seconds to an hour. Try 10m.")
    own = ("sources", "output", "post", "clips", "per")
    with cores_shared(len(sources)):
        from i2vcli.live.watch import watch as run
        from i2vcli.pipeline.run import Pipeline

        pipeline = Pipeline(**{key: value for key, value in given.items() if key not in own})
        show = partial(print, flush=True)
        run(sources, pipeline, output, show, post_to=post, clips=clips, graph_s=graph_s)
