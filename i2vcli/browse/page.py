"""`view`: a graph and its video as one HTML page that needs no network."""

import base64
import hashlib
import json
import logging
import math
import os
import shutil
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import numpy as np

from i2vcli.files import check_outputs, read_text, replacing, write_text
from i2vcli.graph.io import graph_name, read_graph
from i2vcli.graph.model import SceneGraph, VideoInfo
from i2vcli.video.container import open_stream
from i2vcli.video.decode import Video, first_picture
from i2vcli.video.encode import encode_video
from i2vcli.video.frame import Orientation

log = logging.getLogger("i2v")
ASSETS = Path(__file__).with_name("assets")
MAX_EMBEDDED_BYTES = 32 << 20  # A larger video stays a file of its own, which the page points to.
HIDDEN = -32768
_PLAYABLE = {".mp4": {"h264"}, ".m4v": {"h264"}, ".webm": {"vp8", "vp9"}}


def view(
    graph: str | Path, video: str | Path | None = None, output: str | Path | None = None
) -> Path:
    """Writes the page, and returns its path."""
    file = Path(graph)
    loaded, name = read_graph(file), graph_name(file)
    page = Path(output or f"{name}.html")
    info = loaded.video.model_copy(update={"path": str(video)} if video else {})
    check_outputs([page], [file, *([Path(info.path)] if info.path else [])])
    if not video and not (info.path and Path(info.path).exists()):
        log.warning(f"{file}: its video is not found, so only boxes are shown. Give it --video.")
        info.path = None
    source = _video_source(info, page) if info.path else {}
    script = (ASSETS / "page.js").read_text("utf-8")  # With the line ends that a browser hashes.
    data = json.dumps({"name": name, **_page_data(loaded), **source}, separators=(",", ":"))
    filled = Template(read_text(ASSETS / "page.html")).substitute(
        style=read_text(ASSETS / "page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data.replace("<", "\\u003c"),  # No label can close the element that it is in.
    )
    write_text(page, filled)
    return page


def _plays_as_it_is(info: VideoInfo, path: Path) -> bool:
    """Whether every browser would show it as i2v saw it, and by the same clock."""
    if path.is_dir() or info.damaged or first_picture(path).orientation != Orientation():
        return False
    with open_stream(path) as (container, stream):
        plain = stream.codec_context.pix_fmt == "yuv420p" and len(container.streams.video) == 1
        known = stream.codec_context.name in _PLAYABLE.get(path.suffix.lower(), ())
        plays = plain and known and not stream.start_time and bool(container.duration)
    return plays and bool(info.timestamps or math.isclose(info.fps, Video(path).fps, rel_tol=1e-4))


def _video_source(info: VideoInfo, page: Path) -> dict[str, Any]:
    path, offset_s = Path(str(info.path)), 0.0
    with TemporaryDirectory() as scratch:
        if copied := not _plays_as_it_is(info, path):
            encode_video(info, info.analysed, path := Path(scratch, "copy.mp4"))
            offset_s = float(info.frame_times()[info.analysed[0]])
        if path.stat().st_size <= MAX_EMBEDDED_BYTES:
            return {"offset": offset_s, "embedded": base64.b64encode(path.read_bytes()).decode()}
        if copied:
            check_outputs([beside := page.with_suffix(".view.mp4")], [Path(str(info.path))])
            with replacing(beside) as partial:
                shutil.copyfile(path, partial)
            path = beside
    link = Path(os.path.relpath(path.resolve(), page.resolve().parent)).as_posix()
    return {"offset": offset_s, "link": f"./{quote(os.fsencode(link))}"}


def _page_data(graph: SceneGraph) -> dict[str, Any]:
    info, times = graph.video, graph.video.frame_times()

    def packed(boxes: Any) -> str:
        whole = np.nan_to_num(boxes.clip(HIDDEN + 1, -HIDDEN - 1).round(), nan=HIDDEN)
        return base64.b64encode(whole.astype("<i2").tobytes()).decode()

    def seconds(frames: tuple[int, int]) -> list[float]:
        return times[np.minimum(frames, info.frames)].round(3).tolist()

    return {
        **info.model_dump(include={"width", "height", "fps", "frames", "timestamps"}),
        "span": seconds(info.analysed),
        "objects": [
            {
                "id": track.id,
                "label": track.label,
                "frames": track.frames,
                "boxes": packed(track.boxes),
            }
            for track in graph.objects
        ],
        "relations": [
            r.model_dump(include={"subject", "predicate", "object", "zone", "score", "symmetric"})
            | {"seconds": seconds(r.frames), "rule": r.because and r.because.rule}
            | {
                "steps": [
                    (s.fact, *seconds(s.frames), s.score)
                    for s in (r.because.steps if r.because else ())
                ]
            }
            for r in sorted(graph.relations, key=lambda relation: relation.frames)
        ],
    }
