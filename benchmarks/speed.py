"""Whole warm processes, side by side. Run it on an idle machine."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from common import HERE, I2V, parser, seconds, table, timed
from footage import CARS, DOG, MALL, MOTORWAY, NIGHT, in_720p

import i2vcli
from i2vcli.video.decode import Video

CLIPS = [DOG, MOTORWAY, CARS, NIGHT, MALL]


def decoding_s(clip: Path) -> float:
    return seconds(lambda: sum(1 for _ in Video(clip).frames()))


def commands(clip: Path, options: Any) -> dict[str, list[Any]]:
    work, python = options.work, options.baseline_python
    infer = [*I2V, "infer", clip, "--force", "-o", work / "speed.graph.json"]
    named = {"balanced": infer}
    if python:
        named["YOLO nano"] = [python, HERE / "baselines/yolo_nano.py", clip, work / "yolo.onnx"]
    named |= {"without pixels": [*infer, "--no-pixels"], "fast": [*infer, "--preset", "fast"]}
    if python and options.detr:
        detr = [python, HERE / "baselines/detr_bytetrack.py", clip, work / "speed.txt"]
        named["DETR on every frame"] = [*detr, "--size", 640, "--onnx", work]
    return named


def warm_up(clip: Path, options: Any) -> None:
    """Each method exports its models on its first run."""
    for name, command in commands(clip, options).items():
        brief = {"YOLO nano": [], "DETR on every frame": ["--frames", 0, 1]}
        timed([*command, *brief.get(name, ["--end", "0.01"])])


def compared(clip: Path, options: Any) -> list[Any]:
    """The methods take turns, as a shared machine's speed drifts. Each gets its median."""
    named = commands(clip, options)
    rounds = [[timed(command) for command in named.values()] for _ in range(options.rounds)]
    times = [median(cost.seconds for cost in own) for own in zip(*rounds, strict=True)]
    return [
        clip.stem,
        Video(clip).stated_s,
        *times,
        decoding_s(clip),
        round(rounds[0][0].megabytes),
    ]


def in_python(clip: Path) -> Iterator[tuple[str, float]]:
    pipeline, graphs = i2vcli.Pipeline(), []
    yield "Python: load the models", seconds(pipeline.load_models)
    yield "Python: infer", seconds(lambda: graphs.append(pipeline.infer(clip)))
    yield "of which rules", seconds(lambda: pipeline.infer(tracks=graphs[0]))


def starts(clip: Path, work: Path) -> Iterator[tuple[str, float]]:
    load = (
        "import sys, pathlib, i2vcli, i2vcli.video.decode as decode; i2vcli.Pipeline().detector;"
        "next(decode.Video(pathlib.Path(sys.argv[1])).frames())"
    )
    commands = {
        "import typer": [sys.executable, "-c", "import typer"],
        "i2v --help": [*I2V, "--help"],
        "warm start, to the first frame": [sys.executable, "-c", load, clip],
        "i2v infer --tracks": [*I2V, "infer", "--tracks", work / "speed.graph.json", "-o", "-"],
    }
    return (
        (name, min(timed(command).seconds for _ in range(2))) for name, command in commands.items()
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--baseline-python", help="of their own environment")
    options.add_argument("--clips", nargs="+", default=CLIPS)
    options.add_argument("--detr", action="store_true", help="also time DETR on every frame")
    options.add_argument("--rounds", type=int, default=3)
    arguments = options.parse_args()
    (work := arguments.work).mkdir(parents=True, exist_ok=True)
    clips = [in_720p(arguments.data / clip, work) for clip in arguments.clips]
    warm_up(clips[0], arguments)
    header = ("seconds", "length", *commands(clips[0], arguments), "decoding", "MB of balanced")
    table(header, (compared(clip, arguments) for clip in clips))
    parts = (*starts(clips[0], work), *in_python(clips[0]))
    table((clips[0].stem, "s"), ((name, f"{taken_s:.2f}") for name, taken_s in parts))


if __name__ == "__main__":
    main()
