"""Whole warm processes, side by side. Run it on an idle machine."""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common import HERE, I2V, parser, table, timed

import i2vcli
from i2vcli.video.decode import Video

CLIPS = ["clips/dog-fetch-720p.mp4", "videos/MOT16-11/MOT16-11.mp4"]  # 720p: still, and walking.
BASELINE_FRAMES = 5  # It costs the same for every frame, so a few give its time for the clip.


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compared(clip: Path, python: str | None, work: Path) -> Iterator[list[Any]]:
    video = Video(clip)
    decoding = seconds(lambda: sum(1 for _ in video.frames()))
    frames, length_s = video.info().frames, video.stated_s
    infer = [*I2V, "infer", clip, "--force", "-o", work / "speed.graph.json"]
    ours = timed(infer)

    def row(name: str, taken_s: float, megabytes: object = "") -> list[Any]:
        return [
            clip.stem,
            name,
            taken_s,
            f"{length_s / taken_s:.2f}",
            f"{taken_s / ours.seconds:.2f}",
            megabytes,
        ]

    yield row("i2v balanced", ours.seconds, round(ours.megabytes))
    yield row("i2v without pixels", timed([*infer, "--no-pixels"]).seconds)
    yield row("i2v fast", timed([*infer, "--preset", "fast"]).seconds)
    yield row("decoding alone", decoding)
    if not python:
        return
    baseline = [python, HERE / "baselines/detr_bytetrack.py", clip, work / "speed.txt"]
    in_onnx = ["--size", 640, "--onnx", work]
    timed([*baseline, *in_onnx, "--frames", 0, 1])
    for name, more in {
        "default size": [],
        "equal size": in_onnx[:2],
        "equal size, ONNX": in_onnx,
    }.items():
        one, many = (
            timed([*baseline, *more, "--frames", 0, n]).seconds for n in (1, 1 + BASELINE_FRAMES)
        )
        yield row(f"baseline, {name}", one + (many - one) / BASELINE_FRAMES * (frames - 1))
    yolo = [python, HERE / "baselines/yolo_nano.py"]
    timed([*yolo, "no video", work / "yolo.onnx"])
    yield row("YOLO nano", timed([*yolo, clip, work / "yolo.onnx"]).seconds)


def breakdown(clip: Path) -> Iterator[tuple[str, float]]:
    pipeline = i2vcli.Pipeline()
    yield "Python: load the detector", seconds(lambda: pipeline.detector)
    detect, spent = pipeline.detector.detect_window, []

    def clocked(*region: Any) -> Any:
        started, found = time.perf_counter(), detect(*region)
        spent.append(time.perf_counter() - started)
        return found

    pipeline.detector.detect_window, graphs = clocked, []
    yield "Python: infer", seconds(lambda: graphs.append(pipeline.infer(clip)))
    yield f"of which detecting ({len(spent)} keyframes, beside decoding and flow)", sum(spent)
    yield "of which rules and the learned model", seconds(lambda: pipeline.infer(tracks=graphs[0]))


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
    arguments = options.parse_args()
    clips, work = [arguments.data / clip for clip in arguments.clips], arguments.work
    timed(
        [*I2V, "infer", clips[0], "--end", "0.01", "--force", "-o", work / "speed.graph.json"]
    )  # Exports.
    rows = (row for clip in clips for row in compared(clip, arguments.baseline_python, work))
    table(("clip", "method", "s", "× real time", "× i2v's time", "MB"), rows)
    parts = (*starts(clips[0], work), *breakdown(clips[0]))
    table((clips[0].stem, "s"), ((name, f"{taken_s:.2f}") for name, taken_s in parts))


if __name__ == "__main__":
    main()
