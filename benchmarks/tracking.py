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
from i2vcli.pipeline.settings import PRESETS, Preset
from i2vcli.tracks.mot import read_mot, read_mot_rows

Stretches = dict[str, tuple[int, int]]
# TUD-Stadtmitte has no scoring frames: all of it was used for tuning.
SCORING = {"TUD-Stadtmitte": (0, 179), "PETS09-S2L1": (450, 795), "MOT16-11": (600, 900)}
TUNING = {"TUD-Stadtmitte": (0, 179), "PETS09-S2L1": (0, 400), "MOT16-11": (0, 500)}
OTHERS = [Preset(512, 0.5, 0.6)]


def shortened(stretches: Stretches, most: int) -> Stretches:
    return {name: (first, min(end, first + most)) for name, (first, end) in stretches.items()}


def with_i2v(videos: Path, stretches: Stretches, **settings: Any) -> tuple[list[Any], float]:
    """The graphs, and the seconds that each second of video took."""
    pipeline, graphs, length_s = i2vcli.Pipeline(pixels=False, **settings), [], 0.0
    pipeline.load_models()
    started = time.perf_counter()
    for name, (first, end) in stretches.items():
        fps = read_mot(videos / name / "gt.txt").video.fps
        pipeline.settings.start, pipeline.settings.end = first / fps, end / fps
        graphs.append(pipeline.infer(videos / name / f"{name}.mp4"))
        length_s += (end - first) / fps
    return graphs, (time.perf_counter() - started) / length_s


def with_baseline(
    videos: Path, stretches: Stretches, size: str, python: str, work: Path
) -> Iterator[Any]:
    """Its tracks are kept, as they take seconds for each frame."""
    work.mkdir(parents=True, exist_ok=True)
    for name, (first, end) in stretches.items():
        if not (output := work / f"{name}.{first}-{end}.{size}.txt").exists():
            command = [python, HERE / "baselines/detr_bytetrack.py", videos / name / f"{name}.mp4"]
            sized = ["--size", size] if size.isdecimal() else []
            timed([*command, output, "--frames", first, end, *sized])
        yield read_mot_rows(output)


def counted(videos: Path, stretches: Stretches, tracks: list[Any]) -> list[Any]:
    return [
        count_sequence(read_mot_rows(videos / name / "gt.txt"), own, frames)
        for (name, frames), own in zip(stretches.items(), tracks, strict=True)
    ]


def scored(videos: Path, stretches: Stretches, tracks: list[Any]) -> list[dict[str, float]]:
    """For each sequence, and then pooled: without the first, and with it."""
    counts = counted(videos, stretches, tracks)
    return [tracking_scores(some) for some in (*([one] for one in counts), counts[1:], counts)]


def plot_curve(
    videos: Path, stretches: Stretches, baseline: list[Any] | None, path: Path
) -> Iterator[list[Any]]:
    figure = Figure(figsize=(6.5, 3.8), layout="tight")
    axes, names = figure.subplots(), {values: name for name, values in PRESETS.items()}
    if baseline:
        scores = [one["HOTA"] for one in scored(videos, stretches, baseline)]
        axes.axhline(scores[-1], color="grey", linestyle="--", label="the baseline")
        axes.legend(loc="lower right")
        yield ["baseline", *scores, ""]
    for point in sorted([*names, *OTHERS], key=lambda point: point.budget or point.size):
        pace = {"gap_s": point.gap_s, "budget": point.budget}
        options = {"detector_options": {"size": point.size}, "tracker_options": pace}
        graphs, cost = with_i2v(videos, stretches, **options)
        scores = [one["HOTA"] for one in scored(videos, stretches, graphs)]
        title = f"{names.get(point, '')}\n{point.size} px, {point.budget or 'no budget'}".strip()
        axes.scatter(cost, scores[-1], color="C3" if point in names else "C0")
        place = {"xytext": (0, 5), "textcoords": "offset points", "ha": "center"}
        axes.annotate(title, (cost, scores[-1]), size=8, **place)
        yield [title.replace("\n", ": "), *scores, f"{cost:.2f}"]
    axes.margins(0.15)
    axes.set(xlabel="seconds for each second of video", ylabel="HOTA", xlim=(0, None))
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
    stretches = shortened(TUNING if arguments.curve else SCORING, arguments.frames)

    def baseline(size: str) -> list[Any]:
        work = arguments.work / "tracking"
        return list(with_baseline(videos, stretches, size, arguments.baseline_python, work))

    if arguments.curve:
        tracks = baseline("default") if arguments.baseline_python else None
        rows = plot_curve(videos, stretches, tracks, arguments.curve)
        return table(("HOTA", *stretches, "the last two", "all three", "s a second"), rows)

    def methods() -> Iterator[tuple[str, list[Any]]]:
        for size in arguments.sizes if arguments.baseline_python else ():
            yield f"baseline, {size}", baseline(size)
        for preset in arguments.presets:
            yield preset, with_i2v(videos, stretches, preset=preset)[0]

    table(
        ("HOTA / IDF1", *stretches, "the last two", "all three"),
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
