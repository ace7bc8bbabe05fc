"""The graphs that `watch` made of one camera on one day, as one. Any other graph stands alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from i2vcli.browse.query import graph_files
from i2vcli.graph.camera import STILL
from i2vcli.graph.io import read_graph
from i2vcli.graph.model import Relation, SceneGraph, Track
from i2vcli.graph.outline import read_outline
from i2vcli.tracks.joining import merged_tracks
from i2vcli.tracks.vidvrd import merged_pieces

MAX_JOINED_GAP_S = 1.0


class Recording(NamedTuple):
    name: str
    files: list[Path]  # In order of time.

    def read(self) -> SceneGraph:
        graphs = [read_graph(file, with_embeddings=False) for file in self.files]
        return graphs[0] if len(graphs) == 1 else _joined(graphs)


def recordings(paths: Iterable[str | Path]) -> Iterator[Recording]:
    days = defaultdict(list)
    for name, file in graph_files(paths).items():
        video = read_outline(file).video
        if video.source and video.began:
            day = (video.source, video.began.date(), file.parent, video.width, video.height)
            days[day].append((video.began, file))
        else:
            yield Recording(name, [file])
    for (source, date, *_), own in sorted(days.items()):
        yield Recording(f"{source} {date}", [file for _, file in sorted(own)])


def _later(relation: Relation, frames: int, seconds: float) -> Relation:
    relation.frames = (relation.frames[0] + frames, relation.frames[1] + frames)
    relation.seconds = (relation.seconds[0] + seconds, relation.seconds[1] + seconds)
    for step in relation.because.steps if relation.because else ():
        step.frames = (step.frames[0] + frames, step.frames[1] + frames)
    return relation


def _joined(graphs: Sequence[SceneGraph]) -> SceneGraph:
    """The last one's zones and rules hold for all."""
    whole, first = graphs[-1].model_copy(), graphs[0].video
    times, cuts, cameras, gaps = list[float](), list[int](), [], list[tuple[float, float]]()
    pieces: dict[int, list[Track]] = defaultdict(list)
    shown, implied = list[Relation](), list[Relation]()
    for graph in graphs:
        video, start = graph.video, len(times)
        assert video.began and first.began
        start_s = max([(video.began - first.began).total_seconds(), *times[-1:]])
        cuts += [start] if times and start_s - times[-1] > MAX_JOINED_GAP_S else []
        cuts += (start + cut for cut in video.cuts)
        gaps += ((start_s + low, start_s + high) for low, high in video.gaps)
        times += (start_s + video.frame_times()[:-1]).round(3).tolist()
        cameras.append(np.tile(STILL, (video.frames, 1)) if video.camera is None else video.camera)
        for track in graph.objects:
            track.frames = (track.frames[0] + start, track.frames[1] + start)
            pieces[track.id].append(track)
        shown += (_later(relation, start, start_s) for relation in graph.relations)
        implied += (_later(relation, start, start_s) for relation in graph.implied)
    about = {"frames": len(times), "analysed": (0, len(times)), "timestamps": times, "cuts": cuts}
    about |= {"began": first.began, "camera": np.vstack(cameras), "parallax": [], "gaps": gaps}
    whole.video = whole.video.model_copy(update=about)
    whole.objects = list(map(merged_tracks, pieces.values()))
    whole.relations, whole.implied = merged_pieces(shown), merged_pieces(implied)
    return whole
