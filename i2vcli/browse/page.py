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
from urllib.parse import quote

import numpy as np

from i2vcli.boxes import Array
from i2vcli.files import read_text, relative_path
from i2vcli.graph.io import graph_name, read_graph
from i2vcli.graph.model import SceneGraph, VideoInfo
from i2vcli.ownership import Output, OutputGuard
from i2vcli.pipeline.outputs import origin_of
from i2vcli.video.container import open_stream
from i2vcli.video.decode import Video, first_picture
from i2vcli.video.encode import copy_pictures, encode_video
from i2vcli.video.frame import Orientation
from i2vcli.video.provenance import video_fault, with_video

log = logging.getLogger("i2v")
ASSETS = Path(__file__).with_name("assets")
MAX_EMBEDDED_BYTES = 32 << 20  # A larger video stays a file of its own, which the page points to.
HIDDEN = -32768
_PLAYABLE = {".mp4": {"h264"}, ".m4v": {"h264"}, ".webm": {"vp8", "vp9"}}


def view(
    graph: str | Path,
    video: str | Path | None = None,
    output: str | Path | None = None,
    *,
    sound: bool = False,
    force: bool = False,
) -> Path:
    """Writes the page, and returns its path."""
    file = Path(graph)
    loaded, name = read_graph(file, with_embeddings=False), graph_name(file)
    guard = OutputGuard([file, *map(Path, filter(None, [video, loaded.video.path]))], force=force)
    origin = origin_of(f"page of {name}", loaded.video, file)
    page = (
        guard.named(Path(output), origin) if output else guard.chosen(Path(), name, ".html", origin)
    )
    info, source = with_video(loaded.video, Path(video)) if video else loaded.video, {}
    if not video and (fault := video_fault(info)):
        log.warning(f"{file}: {fault}, so only boxes are shown. Give it --video.")
    else:
        source = _video_source(info, page, guard, sound)
    script = (ASSETS / "page.js").read_text("utf-8")  # With the line ends that a browser hashes.
    data = json.dumps({"name": name, **_page_data(loaded), **source}, separators=(",", ":"))
    filled = Template(read_text(ASSETS / "page.html")).substitute(
        style=read_text(ASSETS / "page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=data.replace("<", "\\u003c"),  # No label can close the element that it is in.
    )
    page.write_text(filled)
    return page.path


def _plays_as_it_is(info: VideoInfo, path: Path) -> bool:
    """Whether every browser would show it as i2v saw it, and by the same clock."""
    if path.is_dir() or info.damaged or first_picture(path).orientation != Orientation():
        return False
    with open_stream(path) as (container, stream):
        plain = stream.codec_context.pix_fmt == "yuv420p" and len(container.streams.video) == 1
        known = stream.codec_context.name in _PLAYABLE.get(path.suffix.lower(), ())
        plays = plain and known and not stream.start_time and bool(container.duration)
    return plays and bool(info.timestamps or math.isclose(info.fps, Video(path).fps, rel_tol=1e-4))


def _video_source(
    info: VideoInfo, page: Output, guard: OutputGuard, sound: bool
) -> dict[str, object]:
    """The page holds a copy of the analysed time alone, or points to a file that is too large."""
    path = Path(str(info.path))
    as_it_is = info.analysed == (0, info.frames) and _plays_as_it_is(info, path)
    source: dict[str, object] = {
        "offset": float(info.frame_times()[info.analysed[0]]),
        "sound": sound,
    }
    if not as_it_is or path.stat().st_size <= MAX_EMBEDDED_BYTES:
        with TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy.mp4")
            copyable = as_it_is and not sound and path.suffix.lower() != ".webm"
            if not (copyable and copy_pictures(path, copy)):
                encode_video(info, info.analysed, copy, sound=sound)
            if copy.stat().st_size <= MAX_EMBEDDED_BYTES:
                return source | {"embedded": base64.b64encode(copy.read_bytes()).decode()}
            beside = guard.chosen(page.path.parent, page.path.stem, ".view.mp4", page.origin)
            with beside.writing() as partial:
                shutil.copyfile(copy, partial)
            path = beside.path
    link = Path(relative_path(path, page.path.parent))
    address = link.as_uri() if link.is_absolute() else f"./{quote(os.fsencode(link.as_posix()))}"
    return source | {"link": address}


def _page_data(graph: SceneGraph) -> dict[str, object]:
    info = graph.video
    starts, ends = info.frame_times(), np.append(0, info.frame_ends())

    def packed(boxes: Array) -> str:
        whole = np.nan_to_num(boxes.clip(HIDDEN + 1, -HIDDEN - 1).round(), nan=HIDDEN)
        return base64.b64encode(whole.astype("<i2").tobytes()).decode()

    def seconds(frames: tuple[int, int]) -> list[float]:
        first, end = np.minimum(frames, info.frames)
        return [round(starts[first], 3), round(ends[end], 3)]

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
