"""Cuts the moments that a query found out of their videos."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from i2vcli.browse.query import Hit
from i2vcli.errors import I2VError
from i2vcli.files import check_outputs
from i2vcli.graph.io import read_graph
from i2vcli.graph.outline import read_outline
from i2vcli.graph.rows import Row
from i2vcli.video.encode import encode_video

MARGIN_S = 0.5  # Before and after each moment, so that one sees it begin.


def _file_name(row: Row) -> str:
    parts = (row.subject, row.subject_id, row.predicate, row.object, row.object_id, row.zone)
    words = re.sub(r"\W+", "-", " ".join(str(part) for part in parts if part is not None))
    return f"{row.video[-60:]}_{row.start_s:07.2f}s_{words[:60]}"


def cut_clips(hits: Sequence[Hit], folder: str | Path) -> list[Path]:
    """One silent H.264 file for each hit."""
    videos = {file: read_outline(file).video.path for file in dict.fromkeys(h.graph for h in hits)}
    for file, video in videos.items():
        if not (video and Path(video).exists()):
            raise I2VError(f"{file}: its video is not at {video or 'any path'}. Put it back there.")
    outputs: dict[Path, Hit] = {}
    for hit in hits:
        name = _file_name(hit.row)
        repeated = Path(folder, f"{name}.mp4") in outputs
        outputs[Path(folder, f"{name}{f'_{len(outputs)}' * repeated}.mp4")] = hit
    check_outputs(outputs, [Path(str(video)) for video in videos.values()])
    for file, own in groupby(outputs.items(), key=lambda item: item[1].graph):
        info = read_graph(file).video
        for output, (_, row) in own:
            wanted_s = [row.start_s - MARGIN_S, row.end_s + MARGIN_S]
            first, end = np.searchsorted(info.frame_times()[:-1], wanted_s).tolist()
            encode_video(info, (min(first, row.start_frame), end), output)
    return list(outputs)
