"""`i2v train-sgg`."""

from pathlib import Path
from typing import Annotated

from i2vcli.cli.options import Config, Device, Pictures, Rules, Run, Seed, flags, option
from i2vcli.cli.output import say


def train_sgg(
    output: Run = None,
    images: Annotated[Path | None, option("FILE", "VRD, Visual Genome or your own labels.")] = None,
    pictures: Pictures = None,
    method: Annotated[
        str | None, option("NAME", "probe or paper. Default: probe, for a handful of pictures.")
    ] = None,
    embedder: Annotated[
        str | None, option("NAME", "An image-text model, to learn from pixels through.")
    ] = None,
    backbone: Annotated[str | None, option("NAME", "Or a timm model.")] = None,
    detector: Annotated[
        Path | None, option("RUN", "Or a run of adapt, for its RoI features.")
    ] = None,
    words: Annotated[str | None, option("FILE", "GloVe vectors, instead of MiniLM.")] = None,
    videos: Annotated[
        list[Path] | None, option("PATH", "Unlabelled videos or tracks, for the LSTM. Repeatable.")
    ] = None,
    rules: Rules = None,
    steps: Annotated[int | None, option("N", "Training steps of the static model.")] = None,
    config: Config = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Learn relations from labelled still pictures. Run it again to resume."""
    given = flags(locals())
    from i2vcli.training.commands import train_sgg as train

    report = train(**given)
    if report["held-out relations"]:
        say(
            f"The first guess is right for {report['held-out accuracy']:.1f} % of "
            f"{report['held-out relations']:,} held-out relations."
        )
    say(f"Done. Use it: i2v infer VIDEO --model {output or Path('runs/train-sgg')}")
