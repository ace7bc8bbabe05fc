"""Many inputs through one pipeline, each to its own output."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import check_outputs
from i2vcli.graph.model import SceneGraph
from i2vcli.graph.outline import Outline, read_outline
from i2vcli.graph.sources import track_files
from i2vcli.pipeline.jobs import Job, find_jobs
from i2vcli.pipeline.outputs import Outputs
from i2vcli.pipeline.run import Pipeline
from i2vcli.rcb.loading import rule_files

GRAPH_SUFFIX = ".graph.json"


@dataclass
class Outcome:
    """With neither a graph nor an error, the output was already up to date."""

    name: str
    output: Path | None
    graph: SceneGraph | None = None
    error: I2VError | None = None


def attempt(pipeline: Pipeline, job: Job) -> SceneGraph | I2VError:
    try:
        return pipeline.infer(job.video, job.tracks)
    except I2VError as error:
        if not (job.video and str(error).startswith(str(job.video))):
            raise  # Not this video's fault, so the next would fail as well.
        return error


def _earlier(outputs: Outputs, name: str) -> Outline | None:
    if outputs.to_folder and outputs.exporter.suffix == GRAPH_SUFFIX:
        with suppress(I2VError):
            return read_outline(outputs.target / f"{name}{GRAPH_SUFFIX}")
    return None


def _settle_name(job: Job, outputs: Outputs, taken: set[str]) -> Outline | None:
    """Steps aside from the graph of another video of this name. Gives the job's own last graph."""
    if job.tracks and job.tracks.made_with.i2v and outputs.exporter.suffix == GRAPH_SUFFIX:
        job.name += ".relinked"
    for name in (job.name + f"-{number}" * (number > 1) for number in count(1)):
        earlier = _earlier(outputs, name)
        other = Path(earlier.video.path) if earlier and earlier.video.path else None
        anothers = job.video and other and other.exists() and other.resolve() != job.video.resolve()
        if not anothers and (name == job.name or name not in taken):
            job.name = name
            taken.add(name)
            break
    return earlier


def infer_files(
    pipeline: Pipeline,
    inputs: Sequence[str | Path],
    tracks: Path | None = None,
    output: str | Path | None = None,
    *,
    render: Path | None = None,
    force: bool = False,
    ray: str | None = None,
) -> Iterator[Outcome]:
    """Writes each graph as soon as it is made. A bad video does not stop the others."""
    jobs, many = find_jobs(list(map(Path, inputs)), tracks)
    outputs, names = Outputs(pipeline.exporter, output, many=many), {job.name for job in jobs}
    if render and (many or not jobs[0].pixels):
        raise UsageError("--render takes one video, and needs its pixels. Give just that video.")
    stored = [
        (old := _settle_name(job, outputs, names)) and old.made_with.fingerprint for job in jobs
    ]
    sources = [*filter(None, (job.pixels for job in jobs)), *rule_files(pipeline.settings.rules)]
    written = dict.fromkeys(filter(None, (outputs.path_for(job.name) for job in jobs)))
    check_outputs(
        [*written, *filter(None, [render])], sources + (track_files(tracks) if tracks else [])
    )
    due, fingerprints = [], {}
    for job, fingerprint in zip(jobs, stored, strict=True):
        if many and not job.tracks and job.video and job.video.exists():
            fingerprints[job.name] = pipeline.fingerprint(job.video)
        if fingerprint and not force and fingerprint == fingerprints.get(job.name):
            yield Outcome(job.name, outputs.path_for(job.name))
        else:
            due.append(job)
    results = ((job, attempt(pipeline, job)) for job in due)
    if ray and due:
        from i2vcli.pipeline.cluster import on_cluster

        results = on_cluster(ray, pipeline.settings, due)
    for job, result in results:
        if isinstance(result, I2VError):
            if not many:
                raise result
            yield Outcome(job.name, None, error=result)
            continue
        result.made_with.fingerprint = fingerprints.get(job.name)
        outputs.write(job.name, result)
        if render:
            from i2vcli.video.render import render_graph

            render_graph(result, render)
        yield Outcome(job.name, outputs.path_for(job.name), result)
    outputs.close()
