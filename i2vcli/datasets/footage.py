"""Unlabelled frames, sampled by time. No label that lies beside a video is ever opened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from i2vcli.boxes import Array
from i2vcli.datasets.pixels import decoded, encoded
from i2vcli.errors import UsageError
from i2vcli.progress import progress
from i2vcli.video.container import find_videos
from i2vcli.video.decode import Video
from i2vcli.video.frame import Frame, Size, size_with_short_side

# Footage beyond the budget is sampled in clips this long, so that tracks have time to prove out.
CLIP_S = 8.0
FLOW_SHRINK = 8  # Boxes take the mean flow, so a coarse field serves.


@dataclass
class Clip:
    path: Path
    fps: float | None
    start_s: float
    end_s: float

    def frames(self) -> Iterator[Frame]:
        return Video(self.path, self.fps).frames(self.start_s, self.end_s)


@dataclass
class TargetFrame:
    """Kept as JPEG at the size of training: raw pixels would take far more memory."""

    clip: int
    index: int
    video_size: Size
    jpeg: bytes = field(repr=False)
    previous_jpeg: bytes = field(repr=False)  # Of the video's frame just before, if it is wanted.
    _flow: Array | None = None

    def pixels(self, *, previous: bool = False) -> Array:
        pixels = decoded((previous and self.previous_jpeg) or self.jpeg)
        assert pixels is not None
        return pixels

    def flow(self) -> Array:
        """How each part of the previous frame moved, as fractions of the picture. Cached."""
        if self._flow is None:
            pair = (self.pixels(previous=True), self.pixels())
            greys = [cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in pair]
            flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST).calc(
                *greys, None
            )
            coarse = cv2.resize(flow, None, None, *[1 / FLOW_SHRINK] * 2, cv2.INTER_AREA)
            self._flow = (coarse / flow.shape[1::-1]).astype(np.float16)
        return self._flow


@dataclass
class Footage:
    clips: list[Clip]
    frames: list[TargetFrame]

    @property
    def bits_per_pixel(self) -> float:
        """What the codec spent on its first video. A folder of frames counts as unspoiled."""
        video = Video(self.clips[0].path, self.clips[0].fps)
        pixels = math.prod(video.size) * video.fps * video.stated_s
        return 8 * video.path.stat().st_size / pixels if pixels and video.path.is_file() else 24.0

    def numbers(self, clip: int) -> dict[int, int]:
        """For each frame that was sampled from this clip, by its index: its place in `frames`."""
        return {frame.index: n for n, frame in enumerate(self.frames) if frame.clip == clip}


def spread[Item](items: Sequence[Item], count: int) -> list[Item]:
    count = min(count, len(items))
    return [items[int((n + 0.5) * len(items) / count)] for n in range(count)]


def _length_s(video: Video) -> float:
    return video.stated_s or max(frame.seconds for frame in video.frames()) + 1 / video.fps


def plan_clips(
    targets: Sequence[Path], fps: float | None, start_s: float, end_s: float, budget_s: float
) -> list[Clip]:
    """Whole videos if they fit the budget; or else short clips, spread evenly over them all."""
    paths = dict.fromkeys(video for target in targets for video in find_videos(target))
    whole = [Clip(path, fps, start_s, min(end_s, _length_s(Video(path, fps)))) for path in paths]
    whole = [clip for clip in whole if clip.end_s > clip.start_s]
    if not whole:
        raise UsageError("the target has no frame between --start and --end.")
    if sum(clip.end_s - clip.start_s for clip in whole) <= budget_s:
        return whole
    pieces = [
        Clip(clip.path, fps, float(start), min(start + CLIP_S, clip.end_s))
        for clip in whole
        for start in np.arange(clip.start_s, max(clip.end_s - 1, clip.start_s + 1e-3), CLIP_S)
    ]
    usual_s = np.mean([piece.end_s - piece.start_s for piece in pieces])
    return spread(pieces, math.ceil(budget_s / usual_s))


def sample_footage(
    clips: list[Clip],
    per_second: float,
    short_side: int,
    *,
    with_previous: bool = False,
    brighten: bool = False,
) -> Footage:
    def jpeg_of(frame: Frame, size: Size) -> bytes:
        return encoded((frame.cleared() if brighten else frame).rgb(size))

    frames: list[TargetFrame] = []
    with progress("Sampling the footage", len(clips)) as done:
        for number, clip in enumerate(clips):
            previous, last_beat = None, -1
            for frame in clip.frames():
                if (beat := math.floor(frame.seconds * per_second + 1e-6)) > last_beat:
                    size, last_beat = size_with_short_side(frame.size, short_side), beat
                    before = jpeg_of(previous, size) if previous and with_previous else b""
                    jpeg = jpeg_of(frame, size)
                    frames.append(TargetFrame(number, frame.index, frame.size, jpeg, before))
                previous = frame
            done(number + 1)
    return Footage(clips, frames)
