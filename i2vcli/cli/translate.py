"""`i2v translate`."""

from typing import Annotated

from i2vcli.cli import options
from i2vcli.cli.output import say


def translate(
    output: options.Run = None,
    source: options.Source = None,
    pictures: options.Pictures = None,
    target: options.Target = None,
    start: options.Start = None,
    end: options.End = None,
    fps: options.Fps = None,
    translator: Annotated[
        str | None,
        options.option("NAME", "cyclegan (the default), camera or colour."),
    ] = None,
    preset: options.TrainingPreset = None,
    steps: options.Steps = None,
    config: options.Config = None,
    device: options.Device = None,
    seed: options.Seed = None,
) -> None:
    """Make labelled pictures look like the footage. Run it again to resume."""
    given = options.flags(locals())
    from i2vcli.training.translate import translate as run

    folder = run(**given)
    say(f"Look at {folder / 'before-after.jpg'}.")
    say(f"Use it: i2v adapt --intermediate {folder} --target VIDEOS")
