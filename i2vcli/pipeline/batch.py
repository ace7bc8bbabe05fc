"""Many inputs through one pipeline, each to its own output."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from i2vcli.errors import I2VError, UsageError
from i2vcli.graph.io import read_graph
from i2vcli.graph.model import SceneGraph
from i2vcli.graph.outline import read_outline
from i2vcli.ownership import Origin, OutputGuard, numbered
from i2vcli.pipeline.attempts import attempt
from i2vcli.pipeline.cluster import on_cluster
from i2vcli.pipeline.jobs import Job, find_jobs
from i2vcli.pipeline.outputs import GRAPH_SUFFIX, Outputs, origin_of, recognise_graph
from i2vcli.pipeline.run import Pipeline
from i2vcli.pipeline.workers import in_processes, process_count
from i2vcli.rcb.loading import rule_files
from i2vcli.tracks.sources import track_files
from i2vcli.video.provenance import video_fault


@dataclass
class Outcome:
    """With neither a graph nor an error, the output was already up to date."""

    name: str
    output: Path | None
    graph: SceneGraph | None = None
    error: I2VError | None = None


def _up_to_date(job: Job, origin: Origin, fingerprint: str, outputs: Outputs) -> Path | None:
    """The job's earlier graph, if nothing has changed. It is told where a moved video now is."""
    for file in takewhile(Path.exists, numbered(outputs.target, job.name, GRAPH_SUFFIX)):
        with suppress(I2VError):
            outline = read_outline(file)
            earlier = origin_of(GRAPH_SUFFIX, outline.video, file)
            if outline.made_with.fingerprint == fingerprint and origin.continues(earlier):
                if earlier.path.resolve() != origin.path.resolve():
                    graph = read_graph(file, with_embeddings=False)
                    graph.video.path = str(job.video)
                    text = outputs.exporter.export({job.name: graph}, file.parent)
                    outputs.guard.named(file, origin).write(text)
                return file
    return None


def _check_render(jobs: Sequence[Job], many: bool) -> None:
    job = jobs[0]
    if many or not job.pixels:
        raise UsageError("--render takes one video, and needs its pixels. Give just that video.")
    if job.tracks and not job.video and (fault := video_fault(job.tracks.video)):
        raise I2VError(f"{job.name}: {fault}. Give the video too.")


def _results(
    pipeline: Pipeline, jobs: list[Job], ray: str | None, processes: int | None
) -> Iterator[tuple[Job, SceneGraph | I2VError]]:
    if ray and jobs:
        return on_cluster(ray, pipeline.settings, jobs)
    if (count := min(processes or process_count(pipeline, jobs), len(jobs))) > 1:
        return in_processes(count, pipeline, jobs)
    return ((job, attempt(pipeline, job)) for job in jobs)


def infer_files(
    pipeline: Pipeline,
    inputs: Sequence[str | Path],
    tracks: Path | None = None,
    output: str | Path | None = None,
    *,
    render: Path | None = None,
    sound: bool = False,
    force: bool = False,
    ray: str | None = None,
    processes: int | None = 1,
) -> Iterator[Outcome]:
    """Writes each graph as soon as it is made. A bad video does not stop the others.

    `processes=None` starts as many as pay off. Each imports the caller's main module again.
    """
    arguments = list(map(Path, inputs))
    jobs, many = find_jobs(arguments, tracks)
    sources = [*filter(None, (job.pixels for job in jobs)), *rule_files(pipeline.settings.rules)]
    sources += track_files(tracks) if tracks else []
    guard = OutputGuard(sources, force=force, recognise=recognise_graph)
    outputs = Outputs(pipeline.exporter, output, guard, arguments or sources[-1:], many=many)
    writes_graphs = pipeline.exporter.suffix == GRAPH_SUFFIX

    def origin(kind: str, job: Job) -> Origin:
        return Origin(kind, job.pixels or tracks or Path(), job.digest)

    if render:
        _check_render(jobs, many)
    rendered = guard.named(render, origin("render", jobs[0])) if render else None
    due, fingerprints = [], {}
    for job in jobs:
        if job.tracks and job.tracks.made_with.i2v and writes_graphs:
            job.name += ".relinked"
        own = origin(outputs.kind(job.name), job)
        if many and writes_graphs and job.digest and not job.tracks:
            fingerprints[job.name] = fingerprint = pipeline.fingerprint(job.digest)
            if not force and (file := _up_to_date(job, own, fingerprint, outputs)):
                yield Outcome(job.name, file)
                continue
        outputs.claim(job.name, own)
        due.append(job)
    for job, result in _results(pipeline, due, ray, processes):
        if isinstance(result, I2VError):
            if not many:
                raise result
            yield Outcome(job.name, None, error=result)
            continue
        result.made_with.fingerprint = fingerprints.get(job.name)
        outputs.write(job.name, result)
        if rendered:
            from i2vcli.video.render import render_graph

            with rendered.writing() as scratch:
                render_graph(result, scratch, sound=sound)
        yield Outcome(job.name, outputs.path_for(job.name), result)
    outputs.close()
