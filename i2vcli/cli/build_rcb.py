"""`i2v build-rcb`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import Force
from i2vcli.cli.output import counted, say


def build_rcb(
    annotations: Annotated[
        list[Path],
        Argument(help="VidVRD, VidOR or i2v files or folders, or Action Genome's folder."),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="YAML", help="The rule file to write or add to.")
    ],
    min_support: Annotated[int, Option(min=1, help="How often a pattern must be seen.")] = 3,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="How often it must come with its relation.")
    ] = 0.1,
    force: Force = False,
) -> None:
    """Mine rules from labelled videos: the static relations, in order, under each dynamic one."""
    from i2vcli.rcb.mining.build import build_rcb as build

    done = build(annotations, output, min_support, min_confidence, force=force)
    say(f"{output}: added {counted(done.added, 'rule')}; {done.present} more were already there.")
    if done.unknown_facts:
        say(f"Left out, as no fact or rule gives them: {', '.join(sorted(done.unknown_facts))}.")
