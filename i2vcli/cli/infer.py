"""`i2v infer`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from i2vcli.cli.options import (
    Classes,
    Config,
    Detector,
    Device,
    End,
    Fps,
    Model,
    NoPixels,
    Output,
    Preset,
    Rules,
    Seed,
    Sound,
    Start,
    Student,
    flags,
    option,
)
from i2vcli.cli.output import counted, say, show_table
from i2vcli.errors import I2VError

if TYPE_CHECKING:
    from i2vcli.graph.model import SceneGraph

TABLE_ROWS = 15


def infer(
    videos: Annotated[
        list[Path] | None, Argument(metavar="VIDEO...", help="Videos, pictures or folders of them.")
    ] = None,
    output: Output = None,
    preset: Preset = None,
    every: Annotated[int | None, option("N", "Detect on every Nth frame.")] = None,
    start: Start = None,
    end: End = None,
    fps: Fps = None,
    began: Annotated[
        str | None, option("TIME", "When the recording started: 2027-01-02T09:30.")
    ] = None,
    detector: Detector = None,
    student: Student = None,
    classes: Classes = None,
    no_pixels: NoPixels = False,
    embedder: Annotated[str | None, option("NAME", "Another image-text model.")] = None,
    model: Model = None,
    reasoner: Annotated[
        str | None, option("A,B", "What finds relations; see `i2v plugins`.")
    ] = None,
    rules: Rules = None,
    tracks: Annotated[
        Path | None, option("PATH", "Given tracks: i2v, VidVRD, VidOR or MOT.")
    ] = None,
    join_tracks: Annotated[
        bool, Option("--join-tracks", help="Join given tracks that are fragments of one object.")
    ] = False,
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
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Videos at a time. Default: fits the machine.")
    ] = None,
    ray: Annotated[str | None, option("ADDRESS", "Share the videos out on a Ray cluster.")] = None,
    config: Config = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Make the scene graph of each video."""
    given = flags(locals())
    from i2vcli.pipeline.batch import infer_files
    from i2vcli.pipeline.run import Pipeline

    about_files = ("videos", "output", "tracks", "render", "sound", "force", "jobs", "ray")
    pipeline = Pipeline(**{key: value for key, value in given.items() if key not in about_files})
    failures, outcomes, skipped, last = [], 0, 0, None
    for outcome in infer_files(
        pipeline,
        videos or [],
        tracks,
        output,
        render=render,
        sound=sound,
        force=force,
        ray=ray,
        processes=jobs,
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


def _summary(graph: SceneGraph) -> str:
    labels = Counter(track.label for track in graph.objects)
    common = [f"{count} {label}" for label, count in labels.most_common(4)]
    if len(labels) > len(common):
        common.append("…")
    objects = counted(len(graph.objects), "object") + (f" ({', '.join(common)})" if common else "")
    return f"{objects}, {counted(len(graph.relations), 'relation')}"


def _show_relations(graph: SceneGraph) -> None:
    from i2vcli.graph.account import by_importance, sentence

    labels, main = graph.labels_by_id(), by_importance(graph)[:TABLE_ROWS]
    if rows := [(sentence(r, labels), *r.seconds, f"{r.score:.2f}") for r in main]:
        show_table(("what happens", "from s", "to s", "score"), rows, sys.stderr)
    if len(graph.relations) > len(main):
        say(f"These are the {len(main)} main events; the graph holds them all.")
