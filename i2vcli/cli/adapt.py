"""`i2v adapt`."""

import sys
from pathlib import Path
from typing import Annotated

from i2vcli.cli.options import (
    Config,
    Device,
    End,
    Fps,
    LabelMap,
    Pictures,
    Run,
    Seed,
    Source,
    Start,
    Steps,
    Target,
    TrainingPreset,
    flags,
    option,
)
from i2vcli.cli.output import say, show_table


def adapt(
    output: Run = None,
    base: Annotated[
        str | None,
        option(
            "A,B", "self-train (the default), source-only, da-faster, sw-faster or hierarchical."
        ),
    ] = None,
    source: Source = None,
    pictures: Pictures = None,
    target: Target = None,
    start: Start = None,
    end: End = None,
    fps: Fps = None,
    intermediate: Annotated[
        Path | None, option("RUN", "From translate; replaces the source.")
    ] = None,
    propagate: Annotated[str | None, option("NAME", "STMP: none, spatial or both.")] = None,
    classes: Annotated[str | None, option("A,B", "What to detect. Default: every label.")] = None,
    label_map: LabelMap = None,
    teacher: Annotated[
        str | None, option("NAME", "The detector that labels the footage, or `none`.")
    ] = None,
    backbone: Annotated[
        str | None, option("NAME", "A timm model, or the `default` detector's.")
    ] = None,
    init: Annotated[
        str | None, option("RUN", "Start from a run, a file of weights, or `coco`.")
    ] = None,
    preset: TrainingPreset = None,
    steps: Steps = None,
    config: Config = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Train a detector for unlabelled footage. Run it again to resume."""
    given = flags(locals())
    from i2vcli.training.commands import adapt as train

    if report := train(**given):  # Under `accelerate launch`, only the first process has one.
        rows = report["detectors"]
        table = [(name, *row.values()) for name, row in rows.items()]
        show_table(("detector", *rows["after"]), table, sys.stderr)
        say(f"Look at {Path(report['run'], 'detections.jpg')}.")
        if "verdict" in report:
            say(report["verdict"])
        say(f"To use the run: i2v infer VIDEO --detector {report['run']}")
