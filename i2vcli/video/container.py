"""Opening a media file so that it can reach nothing but itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from i2vcli.errors import I2VError
from i2vcli.files import files_in
from i2vcli.graph.model import MAX_SIDE

PICTURE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm"})
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".ts", ".mts", ".m2ts", ".mpg"}
    | {".mpeg", ".wmv", ".flv", ".3gp", ".ogv", ".mxf", ".y4m", ".h264", ".vob"}
)
MAX_PIXELS = 2**27
# FFmpeg would draw these kinds of text file as if they were video.
_TEXT_FORMATS = frozenset({"tty", "bin", "xbin", "adf", "idf"})


@contextmanager
def open_stream(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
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
            # An open file is never read as an address, and with no protocol allowed, a playlist
            # can open neither the network nor another file.
            options = {"protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)}
            container = av.open(file, "r", options=options, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            raise unreadable from error
        with container:
            if container.format.name in _TEXT_FORMATS:
                raise unreadable
            yield container, _picture_stream(path, container)


def _picture_stream(path: Path, container: InputContainer) -> VideoStream:
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & Disposition.attached_pic
    ]
    if not streams:
        raise I2VError(f"{path}: has no picture that can be decoded. Give a video, not audio.")
    stream = max(streams, key=lambda stream: stream.width * stream.height)
    if max(stream.width, stream.height) > MAX_SIDE or stream.width * stream.height > MAX_PIXELS:
        raise I2VError(f"{path}: over the limit of {MAX_SIDE} pixels a side. Scale it down.")
    stream.codec_context.options["max_pixels"] = str(MAX_PIXELS)
    return stream


def find_videos(path: Path) -> list[Path]:
    """A folder stands for the videos and frame folders within it, or else is a video itself."""
    if not path.is_dir():
        return [path]
    videos = files_in(path, VIDEO_SUFFIXES, deep=True)
    folders = dict.fromkeys(file.parent for file in files_in(path, PICTURE_SUFFIXES, deep=True))
    if path in folders and not videos:
        return [path]
    with_videos = {path, *(video.parent for video in videos)}  # Pictures there are thumbnails.
    videos += [folder for folder in folders if folder not in with_videos]
    if not videos:
        raise I2VError(f"{path}: holds no videos or pictures. Check the folder.")
    return videos
