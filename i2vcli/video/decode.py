"""Streaming decode of a video file, a folder of frames or a single picture."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain, dropwhile, islice, pairwise
from pathlib import Path
from statistics import median

import av
import numpy as np
from av import VideoFrame
from av.container import InputContainer
from av.video.stream import VideoStream

from i2vcli.digests import content_digest
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import PICTURE_SUFFIXES, files_in
from i2vcli.graph.model import MAX_SIDE, VideoInfo
from i2vcli.video.container import open_stream
from i2vcli.video.frame import Frame, Orientation
from i2vcli.video.packets import PacketIndex, PacketReader, packet_index

DEFAULT_FPS = 25.0
# Containers round timestamps to a millisecond; more than this is a varying rate.
STEADY_WITHIN_S = 0.002
# The recording paused if a frame comes this late, and this many times later than is usual.
PAUSE_S, PAUSE_FACTOR = 1.0, 10
_EPSILON_S = 1e-6


def first_picture(path: Path) -> Frame:
    """A still, or the first frame of a video."""
    with open_stream(path) as (container, stream):
        return _first_frame(path, container, stream)


def _first_frame(path: Path, container: InputContainer, stream: VideoStream) -> Frame:
    stream.codec_context.thread_type = "SLICE"  # Frame threads would read ahead.
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                for picture in packet.decode():
                    orientation = Orientation.of(picture)
                    width = round(picture.width * (stream.sample_aspect_ratio or 1))
                    size = (min(max(width, 1), MAX_SIDE), picture.height)
                    size = size[::-1] if orientation.transposed else size
                    return Frame(0, 0.0, size, picture, orientation)
    raise I2VError(f"{path}: no picture in it decodes. Check that a player opens it.")


def _recorded_at(tag: str) -> datetime | None:
    with suppress(ValueError):
        began = datetime.fromisoformat(tag).astimezone()
        return began if began.year > 1980 else None  # A camera whose clock was never set.
    return None


class Video:
    """Size and rate are known at once; `info()` is complete once `frames()` has run out."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.path = path
        self.damaged = False
        self._stills = files_in(path, PICTURE_SUFFIXES) if path.is_dir() else []
        self._times: list[float] = []
        self._analysed = (0, 0)
        if path.is_dir() and not self._stills:
            raise I2VError(f"{path}: holds no pictures. Give a folder of frames.")
        first_path = self._stills[0] if self._stills else path
        with open_stream(first_path) as (container, stream):
            first = _first_frame(first_path, container, stream)
            stated_fps = None if self._stills else stream.guessed_rate or stream.average_rate
            self.fps = float(fps or stated_fps or DEFAULT_FPS)
            # AVI stamps frames in decoding order only.
            self._stamp = "dts" if container.format.name == "avi" else "pts"
            origin = getattr(first.picture, self._stamp)
            self._origin = None if fps or self._stills else origin
            self._tick_s = float(stream.time_base or 0)
            self.stated_s = (container.duration or 0) / av.time_base
            start_s = (container.start_time or 0) / av.time_base
            self.offset_s = max((first.picture.pts or 0) * self._tick_s - start_s, 0)
            self.began = _recorded_at(container.metadata.get("creation_time", ""))
        self.digest = content_digest(path)
        self.size, self._orientation = first.size, first.orientation
        if self._stills:
            self.stated_s = len(self._stills) / self.fps

    def frames(self, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[Frame]:
        """The frames that start within [start_s, end_s), numbered from the file's first."""
        self._times, self._analysed = [], (0, 0)
        window = (start_s - _EPSILON_S, end_s - _EPSILON_S)
        count = 0
        for frame in self._from_folder(*window) if self._stills else self._from_file(*window):
            count += 1
            self._analysed = (frame.index + 1 - count, frame.index + 1)
            yield frame
        if not count:
            length_s = self._times[-1] + 1 / self.fps if self._times else 0
            raise UsageError(
                f"{self.path}: no frame between --start and --end. It lasts {length_s:.1f} s."
            )

    def frames_of(self, info: VideoInfo, first: int, end: int) -> Iterator[Frame]:
        """The frames [first, end) of a graph's video, at the size that its boxes are in."""
        times = info.frame_times()
        same_clock = info.timestamps or math.isclose(info.fps, self.fps)  # Not so after --fps.
        start_s = max(times[first] - STEADY_WITHIN_S, 0) if same_clock else 0
        for frame in self.frames(start_s):
            if frame.index >= end:
                return
            if frame.index >= first:
                yield replace(frame, size=(info.width, info.height))

    def frames_at(self, info: VideoInfo, numbers: Sequence[int]) -> Iterator[Frame]:
        """Some of a graph's frames, by rising numbers. It decodes as few others as it can."""
        index, left = self._index(), dict.fromkeys(numbers)
        if index and len(index.stamps) == info.frames and not (index.damaged or info.damaged):
            wanted = dict(zip(index.stamps[list(left)].tolist(), left, strict=True))
            times, size = info.frame_times(), (info.width, info.height)
            entry = min(index.entries(min(wanted)), default=0)
            for picture in PacketReader(self.path).pictures(entry, wanted):
                if (number := wanted.get(picture.pts)) is not None:
                    if number != next(iter(left)):  # The decoder withheld one.
                        break
                    del left[number]
                    yield Frame(number, float(times[number]), size, picture, self._orientation)
                    if not left:
                        return
        yield from (f for f in self.frames_of(info, min(left), max(left) + 1) if f.index in left)

    def info(self) -> VideoInfo:
        times, fps = np.array(self._times), self.fps
        steady = np.abs(times - np.arange(len(times)) / fps).max() <= STEADY_WITHIN_S
        if not steady:
            gaps = np.diff(times)
            pauses = [n for n in np.flatnonzero(gaps > PAUSE_S) if self._follows_pause(int(n) + 1)]
            fps = 1 / np.delete(gaps, pauses).mean() if len(pauses) < len(gaps) else fps
        return VideoInfo(
            path=str(self.path),
            width=self.size[0],
            height=self.size[1],
            fps=fps,
            frames=len(times),
            analysed=self._analysed,
            damaged=self.damaged,
            timestamps=None if steady else times.round(6).tolist(),
            digest=self.digest,
            began=self.began,
            offset_s=round(self.offset_s, 3),
        )

    def _follows_pause(self, index: int) -> bool:
        if not index or (gap_s := self._times[index] - self._times[index - 1]) <= PAUSE_S:
            return False
        before = [b - a for a, b in pairwise(self._times[max(index - 16, 0) : index])]
        return gap_s > PAUSE_FACTOR * median(before or [1 / self.fps])

    def _from_folder(self, start_s: float, end_s: float) -> Iterator[Frame]:
        self._times = [index / self.fps for index in range(len(self._stills))]
        shown = None
        for index, seconds in enumerate(self._times):
            if start_s <= seconds < end_s:
                try:
                    shown = first_picture(self._stills[index])
                except I2VError:  # The last good frame stands in, so that numbers stay true.
                    self.damaged = True
                if shown:
                    yield Frame(index, seconds, self.size, shown.picture, shown.orientation)

    def _from_file(self, start_s: float, end_s: float) -> Iterator[Frame]:
        if (start_s > 0 or end_s < math.inf) and (window := self._window(start_s, end_s)):
            yield from window
            return
        reader = PacketReader(self.path)
        yield from (f for f in self._timed(reader.pictures()) if start_s <= f.seconds < end_s)
        self.damaged, self.stated_s = self.damaged or reader.damaged, reader.stated_s

    def _index(self) -> PacketIndex | None:
        if self._origin is None or self._stamp != "pts":
            return None
        return packet_index(self.path, self._origin)

    def _window(self, start_s: float, end_s: float) -> Iterator[Frame] | None:
        """The same frames without decoding those around them, if the packets prove to allow it."""
        if (index := self._index()) is None:
            return None
        times = ((index.stamps - self._origin) * self._tick_s).tolist()
        first, end = np.searchsorted(times, [start_s, end_s]).tolist()
        expected = index.stamps[first : first + 2].tolist()

        def frames(pictures: Iterable[VideoFrame], reader: PacketReader) -> Iterator[Frame]:
            self._times = times[:first]
            for frame in self._timed(pictures):
                if frame.seconds >= end_s:
                    self._times[-1:] = times[end:]
                    break
                yield frame
            self.damaged |= index.damaged or reader.damaged

        if first == end:
            self._times = times
            return iter(())
        # After a recovery point, a decoder withholds some frames. The keyframe before will do.
        for entry in index.entries(expected[0]):
            reader = PacketReader(self.path)
            pictures = dropwhile(lambda one: (one.pts or 0) < expected[0], reader.pictures(entry))
            opening = list(islice(pictures, len(expected)))
            if [picture.pts for picture in opening] == expected:
                reader.damaged = False  # Frames before the window may lack what they refer to.
                return frames(chain(opening, pictures), reader)
        return None

    def _timed(self, pictures: Iterable[VideoFrame]) -> Iterator[Frame]:
        """Numbers the pictures, and gives them times that only rise."""
        times, shift_s = self._times, 0.0
        for picture in pictures:
            stamp = picture.pts if self._stamp == "pts" else picture.dts
            seconds = following_s = times[-1] + 1 / self.fps if times else 0.0
            if stamp is not None and self._origin is not None:
                seconds = (stamp - self._origin) * self._tick_s + shift_s
                if times and seconds <= times[-1]:  # Joined recordings restart their clocks.
                    shift_s, seconds = shift_s + following_s - seconds, following_s
            times.append(seconds)
            index = len(times) - 1
            paused = self._follows_pause(index)
            yield Frame(index, seconds, self.size, picture, self._orientation, paused)
