"""Opening a media file so that it can reach nothing but itself."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from i2vcli.errors import I2VError
from i2vcli.files import PICTURE_SUFFIXES, files_in
from i2vcli.graph.model import MAX_SIDE

log = logging.getLogger("i2v")
# Files of these kinds are meant as videos, so one that does not open is a failure.
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".ts", ".mts", ".m2ts", ".mpg"}
    | {".mpeg", ".wmv", ".flv", ".3gp", ".ogv", ".mxf", ".y4m", ".h264", ".vob"}
)
MAX_PIXELS = 2**27
# FFmpeg would draw these kinds of text file as if they were video.
_TEXT_FORMATS = frozenset({"tty", "bin", "xbin", "adf", "idf"})
PROBED_PACKETS = 300
NAMED_LEFT_OUT = 10


def open_input(
    source: IO[bytes] | str,
    format: str | None = None,
    timeout_s: float | None = None,
    **options: str,
) -> InputContainer:
    """An open file is never read as an address, and with no protocol allowed, a playlist can open
    neither the network nor another file."""
    options = {"protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)} | options
    return av.open(source, "r", format, options, timeout=timeout_s)


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise I2VError(f"{path}: {error.strerror}. Give a video, a picture or a folder.") from error
    with file:
        if not file.peek(1):
            raise I2VError(f"{path}: the file is empty. Copy or record it again.")
        unreadable = I2VError(
            f"{path}: not a video, or cut off before its index. Check that a player opens it; "
            "playlists are not followed."
        )
        try:
            container = open_input(file)
        except (av.FFmpegError, OSError) as error:
            raise unreadable from error
        with container:
            if container.format.name in _TEXT_FORMATS:
                raise unreadable
            yield container


@contextmanager
def open_stream(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The file, and its main stream of pictures."""
    with open_container(path) as container:
        streams = [
            stream
            for stream in container.streams.video
            if stream.codec_context and not stream.disposition & Disposition.attached_pic
        ]
        if not streams:
            raise I2VError(f"{path}: has no picture that can be decoded. Give a video, not audio.")
        moving = _moving_streams(path) if len(streams) > 1 else set()  # Not all covers are marked.
        stream = max(streams, key=lambda one: (one.index in moving, _pixel_count(one)))
        codec = stream.codec_context
        if max(codec.width, codec.height) > MAX_SIDE or _pixel_count(stream) > MAX_PIXELS:
            raise I2VError(f"{path}: over the limit of {MAX_SIDE} pixels a side. Scale it down.")
        codec.options["max_pixels"] = str(MAX_PIXELS)
        yield container, stream


def _pixel_count(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def demuxed(container: InputContainer) -> Iterator[av.Packet[Any]]:
    """Every packet that holds data."""
    # At the end of a file that gained a stream on the way, PyAV looks that stream up and fails.
    with suppress(IndexError):
        yield from (packet for packet in container.demux() if packet.size)


def _moving_streams(path: Path) -> set[int]:
    """The indices of the streams that hold more than one picture."""
    counts = Counter[int]()
    with suppress(I2VError, av.FFmpegError), open_container(path) as container:
        indices = {stream.index for stream in container.streams.video}
        pictures = (packet for packet in demuxed(container) if packet.stream_index in indices)
        for packet in islice(pictures, PROBED_PACKETS if indices else 0):
            counts[packet.stream_index] += 1
    return {index for index, count in counts.items() if count > 1}


def find_videos(path: Path) -> list[Path]:
    """A folder stands for the videos and frame folders within it, or else is a video itself."""
    if not path.is_dir():
        return [path]
    videos, pictures, others = list[Path](), list[Path](), list[Path]()
    for file in files_in(path, None, deep=True):
        if file.suffix.lower() in PICTURE_SUFFIXES:
            pictures.append(file)
        elif file.suffix.lower() in VIDEO_SUFFIXES:
            videos.append(file)
        elif not file.name.endswith((".graph.json", ".embeddings.safetensors")):
            (videos if _moving_streams(file) else others).append(file)
    folders = dict.fromkeys(file.parent for file in pictures)
    if path in folders and not videos:
        others += [picture for picture in pictures if picture.parent != path]
        videos = [path]
    else:
        with_videos = {path, *(video.parent for video in videos)}  # Pictures there are thumbnails.
        others += [picture for picture in pictures if picture.parent in with_videos]
        videos += [folder for folder in folders if folder not in with_videos]
    if not videos:
        raise I2VError(f"{path}: holds no videos or pictures. Check the folder.")
    if others:
        names = ", ".join(str(file.relative_to(path)) for file in others[:NAMED_LEFT_OUT])
        more = f" and {len(others) - NAMED_LEFT_OUT:,} more" if others[NAMED_LEFT_OUT:] else ""
        log.info(f"{path}: left out what is not video: {names}{more}.")
    return videos
