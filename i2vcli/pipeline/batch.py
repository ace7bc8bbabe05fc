"""Many inputs through one pipeline, each to its own output."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import check_outputs, write_text
from i2vcli.graph.io import graph_name
from i2vcli.graph.model import SceneGraph
from i2vcli.graph.sources import read_all_tracks, track_files
from i2vcli.pipeline.run import Pipeline
from i2vcli.rcb.loading import rule_files

STDOUT = "-"


@dataclass
class Job:
    name: str
    video: Path | None
    tracks: SceneGraph | None = None
    output: Path | None = None  # None where one file or stdout takes them all.


@dataclass
class Outcome:
    job: Job
    graph: SceneGraph | None = None
    error: I2VError | None = None


def _jobs(inputs: Sequence[Path], tracks: Path | None) -> tuple[list[Job], bool]:
    """The jobs, and whether the call names several or a folder of them."""
    videos: list[Path] = []
    if inputs:
        from i2vcli.video.container import find_videos  # Given tracks need no codecs.

        videos = list(dict.fromkeys(video for path in inputs for video in find_videos(path)))
    jobs = [Job(graph_name(video), video) for video in videos]
    many = len(inputs) > 1 or videos != list(inputs)
    if tracks is None:
        if not jobs:
            raise UsageError("give a video, or --tracks. For example: i2v infer street.mp4")
        return jobs, many
    given = read_all_tracks(tracks)
    if not jobs:
        jobs = [Job(name, None, graph) for name, graph in given.items()]
        return jobs, len(jobs) > 1 or tracks.is_dir()
    for job in jobs:
        job.tracks = (
            next(iter(given.values())) if len(given) == len(jobs) == 1 else given.get(job.name)
        )
        if job.tracks is None:
            raise I2VError(f'{tracks}: has no tracks for "{job.name}". Name them as the video.')
    return jobs, many


def _tell_apart(jobs: list[Job]) -> None:
    """Inputs with one name get their folders and suffixes into it."""
    counts = Counter(job.name.casefold() for job in jobs)
    clashing = [
        (job, job.video.absolute()) for job in jobs if job.video and counts[job.name.casefold()] > 1
    ]
    if clashing:
        shared = os.path.commonpath([video.parent for _, video in clashing])
        for job, video in clashing:
            job.name = "_".join(video.relative_to(shared).parts)
    if len({job.name.casefold() for job in jobs}) < len(jobs):
        raise UsageError("two inputs would be written to one file. Rename one of them.")


def infer_files(
    pipeline: Pipeline,
    inputs: Sequence[Path],
    tracks: Path | None = None,
    output: str | None = None,
    render: Path | None = None,
) -> Iterator[Outcome]:
    """Writes each graph as soon as it is made. A bad video does not stop the others."""
    exporter = pipeline.exporter
    jobs, many = _jobs(inputs, tracks)
    _tell_apart(jobs)
    target = Path(output or ".")
    together = output == STDOUT or (many and exporter.holds_many and target.suffix == ".json")
    if many and (render or (together and not exporter.holds_many)):
        raise UsageError("--render and `-o -` take one video. Give one, or name a folder with -o.")
    to_folder = not together and (many or target.is_dir() or (output or "").endswith(("/", os.sep)))
    if to_folder and target.is_file():
        raise UsageError(
            f"{target}: is a file, but several graphs need a folder. Name one with -o."
        )
    for job in () if together else jobs:
        relinked = job.tracks and job.tracks.made_with.i2v and exporter.suffix == ".graph.json"
        name = job.name + ".relinked" * bool(relinked) + exporter.suffix
        job.output = target / name if to_folder else target
    sources = [*(job.video for job in jobs if job.video), *rule_files(pipeline.settings.rules)]
    sources += track_files(tracks) if tracks else []
    sources += [Path(job.tracks.video.path) for job in jobs if job.tracks and job.tracks.video.path]
    outputs = [job.output for job in jobs if job.output] + [target] * (
        together and output != STDOUT
    )
    check_outputs([*outputs, render] if render else outputs, sources)
    if render and not (jobs[0].video or (jobs[0].tracks and jobs[0].tracks.video.path)):
        raise UsageError("--render needs pixels. Give the video as well as --tracks.")
    held = {}
    for job in jobs:
        try:
            graph = pipeline.infer(job.video, job.tracks)
        except I2VError as error:
            if not (many and job.video and str(error).startswith(str(job.video))):
                raise  # Not this video's fault, so the next would fail as well.
            yield Outcome(job, error=error)
            continue
        if job.output:
            write_text(job.output, exporter.export({job.name: graph}, job.output.parent))
        else:
            held[job.name] = graph
        if render:
            from i2vcli.video.render import render_graph

            render_graph(graph, render)
        yield Outcome(job, graph)
    if output == STDOUT:
        sys.stdout.buffer.write(exporter.export(held, Path()).encode())
    elif held:
        write_text(target, exporter.export(held, target.parent))
