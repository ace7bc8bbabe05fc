"""Streaming decode of a video file, a folder of frames or a single picture."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import av
import numpy as np
from av import VideoFrame
from av.container import InputContainer
from av.video.stream import VideoStream

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import files_in
from i2vcli.graph.model import MAX_SIDE, VideoInfo
from i2vcli.video.container import PICTURE_SUFFIXES, open_stream
from i2vcli.video.frame import Frame, Orientation

DEFAULT_FPS = 25.0
# Containers round timestamps to a millisecond; more than this is a varying rate.
STEADY_WITHIN_S = 0.002
# Whole files end this near their stated length; less would call some of them damaged.
MISSING_END_S = 0.25
_EPSILON_S = 1e-6


def first_picture(path: Path) -> Frame:
    """A still, or the first frame of a video."""
    with open_stream(path) as (container, stream):
        return _first_frame(path, container, stream)


def _first_frame(path: Path, container: InputContainer, stream: VideoStream) -> Frame:
    stream.thread_type = "SLICE"  # Frame threads would read ahead.
    try:
        for packet in container.demux(stream):
            for picture in _decoded(packet) or []:
                orientation = Orientation.of(picture)
                width = round(picture.width * (stream.sample_aspect_ratio or 1))
                size = (min(max(width, 1), MAX_SIDE), picture.height)
                size = size[::-1] if orientation.transposed else size
                return Frame(0, 0.0, size, picture, orientation)
    except av.FFmpegError:
        pass
    raise I2VError(f"{path}: no picture in it decodes. Check that a player opens it.")


def _decoded(packet: Any) -> list[VideoFrame] | None:
    try:
        return packet.decode()
    except av.FFmpegError:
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

    def info(self) -> VideoInfo:
        times, fps = np.array(self._times), self.fps
        steady = np.abs(times - np.arange(len(times)) / fps).max() <= STEADY_WITHIN_S
        return VideoInfo(
            path=str(self.path),
            width=self.size[0],
            height=self.size[1],
            fps=fps if steady else (len(times) - 1) / times[-1],
            frames=len(times),
            analysed=self._analysed,
            damaged=self.damaged,
            timestamps=None if steady else times.round(6).tolist(),
        )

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
        # With timestamps in the packets, frames outside the window are counted undecoded.
        skips = self._origin is not None and self._stamp == "pts"
        early: list[float] = []
        late: list[float] = []
        held: list[Any] = []  # The packets since the last keyframe, until one is needed.
        started, ended = not skips or start_s <= 0, False
        shift_s = 0.0
        for packet in self._packets():
            packet_s = self._seconds(packet.pts) if skips and not packet.is_discard else None
            if packet_s is not None and packet_s >= 0 and not start_s <= packet_s < end_s:
                (early if packet_s < start_s else late).append(packet_s)
            before = packet_s is not None and packet_s <= start_s + 2 * _EPSILON_S
            held = [packet] if started or (packet.is_keyframe and before) else [*held, packet]
            started = started or not (before or packet.is_discard)
            for picture in self._pictures(held) if started and not ended else ():
                seconds = self._seconds(getattr(picture, self._stamp))
                if skips and seconds is not None and start_s > 0 and seconds < start_s:
                    continue
                if skips and seconds is not None and seconds >= end_s:
                    ended = True
                    break
                self._times = self._times or sorted(early)
                following_s = self._times[-1] + 1 / self.fps if self._times else 0.0
                if seconds is not None and self._times and seconds + shift_s <= self._times[-1]:
                    shift_s = following_s - seconds  # Joined recordings restart their clocks.
                seconds = following_s if seconds is None else seconds + shift_s
                self._times.append(seconds)
                if start_s <= seconds < end_s:
                    index = len(self._times) - 1
                    yield Frame(index, seconds, self.size, picture, self._orientation)
        self._times = (self._times or sorted(early)) + sorted(late)

    def _seconds(self, stamp: int | None) -> float | None:
        if stamp is None or self._origin is None:
            return None
        return (stamp - self._origin) * self._tick_s

    def _pictures(self, packets: list[Any]) -> Iterator[VideoFrame]:
        for packet in packets:
            pictures = _decoded(packet)
            if pictures is None or any(picture.is_corrupt for picture in pictures):
                self.damaged = True
            yield from pictures or ()

    def _packets(self) -> Iterator[Any]:
        """The picture's packets. Sound counts too, for whether the file is as long as it says."""
        with open_stream(self.path) as (container, stream):
            stream.thread_type = "AUTO"
            reached_s, count = -math.inf, 0
            try:
                for packet in container.demux():
                    stamp = packet.pts if packet.pts is not None else packet.dts
                    if stamp is not None and packet.time_base:
                        end = stamp + (packet.duration or 0)
                        reached_s = max(reached_s, end * float(packet.time_base))
                    if packet.stream.index == stream.index:
                        self.damaged |= packet.is_corrupt
                        count += packet.size > 0
                        yield packet
            except av.FFmpegError:
                self.damaged = True
            if container.format.name == "avi":  # FFmpeg shortens a cut-off AVI's duration itself.
                self.stated_s = stream.frames * self._tick_s
            all_there = stream.frames and count >= stream.frames
            if not all_there and -math.inf < reached_s < self.stated_s - MISSING_END_S:
                self.damaged = True
