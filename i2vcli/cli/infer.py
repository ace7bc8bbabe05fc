"""`i2v infer`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from i2vcli.cli.options import Config, Device, Rules, Seed, option
from i2vcli.cli.output import counted, say, show_table
from i2vcli.errors import I2VError

if TYPE_CHECKING:
    from i2vcli.graph.model import SceneGraph

TABLE_ROWS = 20


def infer(
    videos: Annotated[
        list[Path] | None, Argument(metavar="VIDEO...", help="Videos, pictures or folders of them.")
    ] = None,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="PATH", help="A file, a folder, or - for stdout."),
    ] = None,
    preset: Annotated[
        str | None, option("NAME", "fast, balanced (the default) or accurate.")
    ] = None,
    every: Annotated[int | None, option("N", "Detect on every Nth frame.")] = None,
    start: Annotated[str | None, option("TIME", "Begin here: 90, 90s or 1:30.")] = None,
    end: Annotated[str | None, option("TIME", "Stop here.")] = None,
    fps: Annotated[
        float | None, option("N", "The rate, if the input has none or a wrong one.")
    ] = None,
    detector: Annotated[
        str | None, option("NAME", "A plugin, Hugging Face model or folder.")
    ] = None,
    classes: Annotated[str | None, option("A,B", "Keep only these labels or groups.")] = None,
    model: Annotated[Path | None, option("RUN", "A relation model from train-sgg.")] = None,
    reasoner: Annotated[
        str | None, option("A,B", "What finds relations; see `i2v plugins`.")
    ] = None,
    rules: Rules = None,
    tracks: Annotated[
        Path | None, option("PATH", "Given tracks: i2v, VidVRD, VidOR or MOT.")
    ] = None,
    all_relations: Annotated[
        bool, Option("--all-relations", help="Keep the long ranked list that benchmarks score.")
    ] = False,
    format: Annotated[str | None, option("NAME", "json (the default) or vidvrd.")] = None,
    render: Annotated[Path | None, option("MP4", "Also draw the graph on the video.")] = None,
    config: Config = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Make the scene graph of each video."""
    from i2vcli.pipeline.batch import infer_files
    from i2vcli.pipeline.run import Pipeline

    pipeline = Pipeline(
        config,
        preset=preset,
        every=every,
        start=start,
        end=end,
        fps=fps,
        detector=detector,
        classes=classes,
        model=model,
        reasoner=reasoner,
        rules=rules or None,
        all_relations=all_relations or None,
        format=format,
        device=device,
        seed=seed,
    )
    failures, done, last = [], 0, None
    for outcome in infer_files(pipeline, videos or [], tracks, output, render):
        if outcome.graph:
            done, last = done + 1, outcome.graph
            target = f" → {outcome.job.output}" if outcome.job.output else ""
            say(f"{outcome.job.name}: {_summary(last)}{target}")
        else:
            failures.append(str(outcome.error))
    if failures:
        raise I2VError("\n".join(failures))
    if last and done == 1:
        _show_relations(last)


def _summary(graph: "SceneGraph") -> str:
    labels = Counter(track.label for track in graph.objects)
    common = [f"{count} {label}" for label, count in labels.most_common(4)] + ["…"] * (
        len(labels) > 4
    )
    objects = counted(len(graph.objects), "object") + f" ({', '.join(common)})" * bool(common)
    return f"{objects}, {counted(len(graph.relations), 'relation')}"


def _show_relations(graph: "SceneGraph") -> None:
    tracks = graph.tracks_by_id()
    best = sorted(graph.relations, key=lambda relation: -relation.score)[:TABLE_ROWS]
    rows = [
        (*r.seconds, *r.words(tracks), f"{r.score:.2f}")
        for r in sorted(best, key=lambda r: r.frames)
    ]
    if rows:
        show_table(("from s", "to s", "subject", "relation", "object", "score"), rows, sys.stderr)
    if len(graph.relations) > len(best):
        say(f"These are the {len(best)} surest; the graph holds them all.")
