"""HOTA and IDF1 on the MOT sequences, beside the per-frame baseline."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import HERE, parser, table, timed
from matplotlib.figure import Figure

import i2vcli
from i2vcli.evaluation.tracking import tracking_scores
from i2vcli.evaluation.tracking_report import count_sequence
from i2vcli.graph.mot import read_mot, read_mot_rows
from i2vcli.pipeline.settings import PRESETS

Stretches = dict[str, tuple[int, int]]
# TUD-Stadtmitte has no scoring frames: all of it was used for tuning.
SCORING = {"TUD-Stadtmitte": (0, 179), "PETS09-S2L1": (450, 795), "MOT16-11": (600, 900)}
TUNING = {"TUD-Stadtmitte": (0, 179), "PETS09-S2L1": (0, 400), "MOT16-11": (0, 500)}
CURVE = [(size, gap_s) for size in (416, 512, 640) for gap_s in (1.0, 0.5)]


def shortened(stretches: Stretches, most: int) -> Stretches:
    return {name: (first, min(end, first + most)) for name, (first, end) in stretches.items()}


def with_i2v(videos: Path, stretches: Stretches, **settings: Any) -> tuple[list[Any], float]:
    """The graphs, and the CPU seconds that each second of video took."""
    pipeline, graphs, length_s = i2vcli.Pipeline(**settings), [], 0.0
    assert pipeline.detector
    started = time.process_time()
    for name, (first, end) in stretches.items():
        fps = read_mot(videos / name / "gt.txt").video.fps
        pipeline.settings.start, pipeline.settings.end = first / fps, end / fps
        graphs.append(pipeline.infer(videos / name / f"{name}.mp4"))
        length_s += (end - first) / fps
    return graphs, (time.process_time() - started) / length_s


def with_baseline(
    videos: Path, stretches: Stretches, size: str, python: str, work: Path
) -> Iterator[Any]:
    """Its tracks are kept, as they take seconds for each frame."""
    work.mkdir(parents=True, exist_ok=True)
    for name, (first, end) in stretches.items():
        if not (output := work / f"{name}.{first}-{end}.{size}.txt").exists():
            command = [python, HERE / "baselines/detr_bytetrack.py", videos / name / f"{name}.mp4"]
            timed([*command, output, "--frames", first, end, *["--size", size] * size.isdecimal()])
        yield read_mot_rows(output)


def scored(videos: Path, stretches: Stretches, tracks: list[Any]) -> list[dict[str, float]]:
    """For each sequence, and then pooled."""
    counts = [
        count_sequence(read_mot_rows(videos / name / "gt.txt"), own, frames)
        for (name, frames), own in zip(stretches.items(), tracks, strict=True)
    ]
    return [tracking_scores(some) for some in (*([one] for one in counts), counts)]


def plot_curve(videos: Path, stretches: Stretches, path: Path) -> Iterator[list[Any]]:
    figure = Figure(figsize=(6.5, 3.8), layout="tight")
    axes, names = figure.subplots(), {values: name for name, values in PRESETS.items()}
    for size, gap_s in CURVE:
        options = {"detector_options": {"size": size}, "tracker_options": {"gap_s": gap_s}}
        graphs, cost = with_i2v(videos, stretches, **options)
        hota, name = scored(videos, stretches, graphs)[-1]["HOTA"], names.get((size, gap_s), "")
        axes.scatter(cost, hota, color="C3" if name else "C0")
        axes.annotate(
            f"{name}\n{size} px, {gap_s:g} s",
            (cost, hota),
            (0, 5),
            textcoords="offset points",
            ha="center",
            size=8,
        )
        yield [size, f"{gap_s:g}", name, hota, cost]
    axes.set(xlabel="CPU seconds for each second of video", ylabel="HOTA", xscale="log")
    axes.margins(0.15)
    figure.savefig(path)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--baseline-python", help="of the baselines' own environment")
    options.add_argument("--sizes", nargs="+", default=["default", "640"], help="of the baseline")
    options.add_argument("--presets", nargs="+", choices=PRESETS, default=list(PRESETS))
    options.add_argument("--frames", type=int, default=1000, help="at most, of each sequence")
    options.add_argument("--curve", type=Path, help="instead, plot speed against accuracy here")
    arguments = options.parse_args()
    videos = arguments.data / "videos"
    if arguments.curve:
        rows = plot_curve(videos, shortened(TUNING, arguments.frames), arguments.curve)
        return table(("size", "gap, s", "preset", "HOTA", "CPU s a second"), rows)
    stretches = shortened(SCORING, arguments.frames)

    def methods() -> Iterator[tuple[str, list[Any]]]:
        for size in arguments.sizes if (python := arguments.baseline_python) else ():
            work = arguments.work / "tracking"
            yield f"baseline, {size}", list(with_baseline(videos, stretches, size, python, work))
        for preset in arguments.presets:
            yield preset, with_i2v(videos, stretches, preset=preset)[0]

    table(
        ("HOTA / IDF1", *stretches, "pooled"),
        (
            (
                name,
                *(f"{s['HOTA']:.1f} / {s['IDF1']:.1f}" for s in scored(videos, stretches, tracks)),
            )
            for name, tracks in methods()
        ),
    )


if __name__ == "__main__":
    main()
