"""The videos and tracks of one call, paired up, each under a name of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from i2vcli.digests import content_digest
from i2vcli.errors import I2VError, UsageError
from i2vcli.graph.io import graph_name, graph_names
from i2vcli.graph.model import SceneGraph
from i2vcli.tracks.sources import read_all_tracks


@dataclass
class Job:
    name: str
    video: Path | None
    tracks: SceneGraph | None = None
    digest: str | None = None  # Of the video, if that can be read.

    @property
    def pixels(self) -> Path | None:
        """The video, whether it is given or the tracks name it."""
        named = self.tracks and self.tracks.video.path
        return self.video or (Path(named) if named else None)


def _digest(video: Path) -> str | None:
    try:
        return content_digest(video)
    except OSError:  # It is reported when its turn comes.
        return None


def find_jobs(inputs: Sequence[Path], tracks: Path | None) -> tuple[list[Job], bool]:
    """The jobs, and whether the call names several or a folder of them."""
    videos: list[Path] = []
    if inputs:
        from i2vcli.video.container import find_videos  # Given tracks need no codecs.

        found = (video for path in inputs for video in find_videos(path))
        videos = list({video.absolute(): video for video in found}.values())
    jobs = [Job(name, video, digest=_digest(video)) for name, video in graph_names(videos).items()]
    many = len(inputs) > 1 or videos != list(inputs)
    if tracks is None:
        if not jobs:
            raise UsageError("give a video, or --tracks. For example: i2v infer street.mp4")
        return jobs, many
    given = read_all_tracks(tracks)
    for graph in given.values():
        graph.relations, graph.implied = [], []
    if not jobs:
        jobs = [Job(name, None, graph, graph.video.digest) for name, graph in given.items()]
        return jobs, len(jobs) > 1 or tracks.is_dir()
    for job, video in zip(jobs, videos, strict=True):
        only = next(iter(given.values())) if len(given) == len(jobs) == 1 else None
        job.tracks = only or given.get(job.name) or given.get(graph_name(video))
        if job.tracks is None:
            raise I2VError(f'{tracks}: has no tracks for "{job.name}". Name them as the video.')
    return jobs, many
