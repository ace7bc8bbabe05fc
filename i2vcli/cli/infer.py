"""`i2v infer`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from i2vcli.cli.options import (
    Config,
    Device,
    End,
    Fps,
    Output,
    Rules,
    Seed,
    Sound,
    Start,
    flags,
    option,
)
from i2vcli.cli.output import counted, say, show_table
from i2vcli.errors import I2VError

if TYPE_CHECKING:
    from i2vcli.graph.model import SceneGraph

TABLE_ROWS = 20


def infer(
    videos: Annotated[
        list[Path] | None, Argument(metavar="VIDEO...", help="Videos, pictures or folders of them.")
    ] = None,
    output: Output = None,
    preset: Annotated[
        str | None, option("NAME", "fast, balanced (the default) or accurate.")
    ] = None,
    every: Annotated[int | None, option("N", "Detect on every Nth frame.")] = None,
    start: Start = None,
    end: End = None,
    fps: Fps = None,
    detector: Annotated[
        str | None, option("NAME", "A run, a YOLO .onnx, a Hugging Face model or a plugin.")
    ] = None,
    classes: Annotated[str | None, option("A,B", "What to look for: any words, or groups.")] = None,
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
    format: Annotated[
        str | None, option("NAME", "json (the default), or any of `i2v export`.")
    ] = None,
    render: Annotated[Path | None, option("MP4", "Also draw the graph on the video.")] = None,
    sound: Sound = False,
    force: Annotated[
        bool, Option("--force", help="Redo graphs that are up to date, and replace other files.")
    ] = False,
    ray: Annotated[str | None, option("ADDRESS", "Share the videos out on a Ray cluster.")] = None,
    config: Config = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Make the scene graph of each video."""
    given = flags(locals())
    from i2vcli.pipeline.batch import infer_files
    from i2vcli.pipeline.run import Pipeline

    about_files = ("videos", "output", "tracks", "render", "sound", "force", "ray")
    pipeline = Pipeline(**{key: value for key, value in given.items() if key not in about_files})
    failures, outcomes, skipped, last = [], 0, 0, None
    for outcome in infer_files(
        pipeline, videos or [], tracks, output, render=render, sound=sound, force=force, ray=ray
    ):
        outcomes, last = outcomes + 1, outcome.graph
        if last:
            place = f" → {outcome.output}" if outcome.output else ""
            say(f"{outcome.name}: {_summary(last)}{place}")
        elif outcome.error:
            failures.append(str(outcome.error))
        else:
            skipped += 1
    if skipped:
        say(f"{skipped:,} of {counted(outcomes, 'graph')} were up to date; --force redoes them.")
    if failures:
        raise I2VError("\n".join(dict.fromkeys(failures)))
    if last and outcomes == 1:
        _show_relations(last)


def _summary(graph: "SceneGraph") -> str:
    labels = Counter(track.label for track in graph.objects)
    common = [f"{count} {label}" for label, count in labels.most_common(4)]
    if len(labels) > len(common):
        common.append("…")
    objects = counted(len(graph.objects), "object") + (f" ({', '.join(common)})" if common else "")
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
