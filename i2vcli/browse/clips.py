"""Cuts the moments that a query found out of their videos."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from i2vcli.browse.query import Hit
from i2vcli.errors import I2VError
from i2vcli.graph.io import read_graph
from i2vcli.graph.rows import Row
from i2vcli.ownership import OutputGuard
from i2vcli.pipeline.outputs import origin_of
from i2vcli.video.encode import encode_video
from i2vcli.video.provenance import video_fault

MARGIN_S = 0.5  # Before and after each moment, so that one sees it begin.


def _file_name(row: Row) -> str:
    parts = (row.subject, row.subject_id, row.predicate, row.object, row.object_id, row.zone)
    words = re.sub(r"\W+", "-", " ".join(str(part) for part in parts if part is not None))
    return f"{row.video[-60:]}_{row.start_s:07.2f}s_{words[:60]}"


def cut_clips(
    hits: Sequence[Hit], folder: str | Path, *, sound: bool = False, force: bool = False
) -> list[Path]:
    """One H.264 file for each hit. It shows nothing outside the time that was analysed."""
    videos = {file: read_graph(file).video for file in dict.fromkeys(hit.graph for hit in hits)}
    for file, info in videos.items():
        if fault := video_fault(info):
            raise I2VError(f"{file}: {fault}. Put it back there.")
    guard = OutputGuard([Path(info.path or "") for info in videos.values()], force=force)
    outputs = [
        guard.chosen(Path(folder), _file_name(row), ".mp4", origin_of("clip", videos[file], file))
        for file, row in hits
    ]
    for output, (file, row) in zip(outputs, hits, strict=True):
        info = videos[file]
        wanted_s = [row.start_s - MARGIN_S, row.end_s + MARGIN_S]
        first, end = np.searchsorted(info.frame_times()[:-1], wanted_s).tolist()
        frames = (max(min(first, row.start_frame), info.analysed[0]), min(end, info.analysed[1]))
        with output.writing() as scratch:
            encode_video(info, frames, scratch, sound=sound)
    return [output.path for output in outputs]
