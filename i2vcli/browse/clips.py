"""Cuts the moments that a query or a search found out of their videos."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from i2vcli.browse.query import Hit
from i2vcli.browse.search import Match
from i2vcli.errors import I2VError
from i2vcli.graph.io import read_graph
from i2vcli.ownership import OutputGuard
from i2vcli.pipeline.outputs import origin_of
from i2vcli.video.encode import encode_video
from i2vcli.video.provenance import video_fault

MARGIN_S = 0.5  # Before and after each moment, so that one sees it begin.


def _file_name(hit: Hit | Match) -> str:
    words = re.sub(r"\W+", "-", hit.name)
    return f"{hit.video[-60:]}_{hit.seconds[0]:07.2f}s_{words[:60]}"


def cut_clips(
    hits: Sequence[Hit | Match], folder: str | Path, *, sound: bool = False, force: bool = False
) -> list[Path]:
    """One H.264 file for each hit. It shows nothing outside the time that was analysed."""
    videos = {
        file: read_graph(file, with_embeddings=False).video
        for file in dict.fromkeys(hit.graph for hit in hits)
    }
    for file, info in videos.items():
        if fault := video_fault(info):
            raise I2VError(f"{file}: {fault}. Put it back there.")
    guard = OutputGuard([Path(info.path or "") for info in videos.values()], force=force)
    outputs = [
        guard.chosen(
            Path(folder), _file_name(hit), ".mp4", origin_of("clip", videos[hit.graph], hit.graph)
        )
        for hit in hits
    ]
    for output, hit in zip(outputs, hits, strict=True):
        info, (start_s, end_s) = videos[hit.graph], hit.seconds
        wanted_s = [start_s - MARGIN_S, end_s + MARGIN_S]
        first, end = np.searchsorted(info.frame_times()[:-1], wanted_s).tolist()
        frames = (max(min(first, end - 1), info.analysed[0]), min(end, info.analysed[1]))
        with output.writing() as scratch:
            encode_video(info, frames, scratch, sound=sound)
    return [output.path for output in outputs]
