"""`view`: a graph and its video as one HTML page that needs no network."""

import base64
import hashlib
import logging
import math
import os
import shlex
import shutil
from collections import deque
from contextlib import suppress
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from urllib.parse import quote

import msgspec

from i2vcli.browse.page_data import page_data
from i2vcli.browse.recordings import recordings
from i2vcli.errors import UsageError
from i2vcli.files import as_text, read_text, relative_path
from i2vcli.graph.io import graph_name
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
SCRIPTS = ("state", "player", "zones", "graph", "timeline", "relations", "objects", "controls")
PREVIEW_S = 10.0  # Of a video that has no graph: enough to draw zones on.
_PLAYABLE = {".mp4": {"h264"}, ".m4v": {"h264"}, ".webm": {"vp8", "vp9"}}


def view(
    graph: str | Path,
    video: str | Path | None = None,
    output: str | Path | None = None,
    *,
    sound: bool = False,
    force: bool = False,
) -> Path:
    """Writes the page of a graph, of a video that has none yet, or of each recording in a folder.

    It returns the path of the last.
    """
    path, pages = Path(graph), list[Path]()
    if not path.is_dir() and path.suffix.lower() != ".json" and not _is_json(path):
        loaded, files = _first_seconds(path), list[Path]()
        return _write(loaded, graph_name(path), [path], files, None, output, sound, force)
    found = list(recordings([path]))
    if len(found) > 1 and (video or output):
        raise UsageError(
            f"{path}: holds {len(found)} recordings. Give one, or leave out -o and --video."
        )
    for one in found:
        if pages:
            log.info(f"Wrote {pages[-1]}.")
        pages.append(
            _write(one.read(), one.name, one.files, one.files, video, output, sound, force)
        )
    return pages[-1]


def _is_json(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(8).strip(b"\xef\xbb\xbf\xff\xfe\x00 \r\n").startswith(b"{")
    return False


def _first_seconds(path: Path) -> SceneGraph:
    video = Video(path)
    deque(video.frames(0, PREVIEW_S), maxlen=0)
    return SceneGraph(video=video.info())


def _write(
    graph: SceneGraph,
    name: str,
    inputs: list[Path],
    files: list[Path],
    video: str | Path | None,
    output: str | Path | None,
    sound: bool,
    force: bool,
) -> Path:
    guard = OutputGuard([*inputs, *map(Path, filter(None, [video, graph.video.path]))], force=force)
    origin = origin_of(f"page of {name}", graph.video, inputs[0])
    page = (
        guard.named(Path(output), origin) if output else guard.chosen(Path(), name, ".html", origin)
    )
    info = with_video(graph.video, Path(video)) if video else graph.video
    about: dict[str, object] = {"name": name, "isVideoAlone": not files}
    about["empty"] = (
        "This graph has no relations." if files else "There is no graph yet. `i2v infer` makes one."
    )
    if len(files) == 1:
        about["file"] = shlex.quote(as_text(relative_path(files[0], page.path.parent)))
    if info.source:
        about["notice"] = (
            "`i2v watch` stores no video, so only boxes are shown. Its --clips keeps some."
        )
    elif not video and (fault := video_fault(info)):
        log.warning(f"{inputs[0]}: {fault}, so only boxes are shown. Give it --video.")
        about["notice"] = "The video is missing. To add it, run `i2v view` again with --video PATH."
    else:
        about |= _video_source(info, page, guard, sound)
    # Read as text, so that it has the line ends that a browser hashes.
    script = "".join((ASSETS / f"{part}.js").read_text("utf-8") for part in SCRIPTS)
    filled = Template(read_text(ASSETS / "page.html")).substitute(
        style=read_text(ASSETS / "page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # No label can close the element that it is in.
        data=msgspec.json.encode(about | page_data(graph)).decode().replace("<", "\\u003c"),
    )
    page.write(filled)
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
