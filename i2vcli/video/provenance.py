"""Whether a file is still the video that a graph was made from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from i2vcli.digests import has_content
from i2vcli.errors import I2VError
from i2vcli.graph.model import VideoInfo
from i2vcli.prefetch import prefetched
from i2vcli.video.crops import FrameReader
from i2vcli.video.frame import Frame

LENGTH_WITHIN_S = 1.0  # A container's stated length includes its sound, and is rounded.
FRAMES_AHEAD = 4


def could_be_copy(path: Path, info: VideoInfo) -> bool:
    """Whether the file has the shape and the length of the graph's video."""
    from i2vcli.video.decode import Video  # A graph with a digest needs no codecs.

    video = Video(path)
    width, height = video.size
    stated = (video.stated_s - video.offset_s) * video.fps
    same_length = not video.stated_s or abs(stated - info.frames) <= LENGTH_WITHIN_S * video.fps
    if not same_length:  # A stated length proves little: joined files have a wrong one.
        same_length = abs(sum(1 for _ in video.frames()) - info.frames) <= 1
    return same_length and abs(width * info.height / (height * info.width) - 1) < 0.02


def video_fault(info: VideoInfo) -> str | None:
    """Why the graph's video cannot be used, if it cannot."""
    if not (info.path and (path := Path(info.path)).exists()):
        return f"its video is not at {info.path or 'any path'}"
    try:
        is_own = has_content(path, info.digest) if info.digest else could_be_copy(path, info)
    except I2VError:
        is_own = False
    return None if is_own else f"its video has been replaced: {path} is now another one"


def with_video(info: VideoInfo, path: Path) -> VideoInfo:
    """The same, for a video that the user names: the graph's own, or a copy in another format."""
    moved = info.model_copy(update={"path": str(path)})
    if info.digest and has_content(path, info.digest):
        return moved
    in_place = info.digest and info.path and Path(info.path).resolve() == path.resolve()
    if not could_be_copy(path, info) or in_place:
        raise I2VError(
            f"{path}: is not the video that the graph was made from, or has been replaced. "
            "Give that video, or make a new graph."
        )
    return moved.model_copy(update={"digest": None})


def frame_reader(info: VideoInfo) -> FrameReader | None:
    """Reads chosen frames of the graph's video, if that is still there."""

    def read(numbers: Sequence[int]) -> Iterator[Frame]:
        from i2vcli.video.decode import Video

        frames = Video(Path(info.path or "")).frames_at(info, numbers)
        return prefetched(frames, lambda _: 1 / FRAMES_AHEAD)

    return None if video_fault(info) else read
