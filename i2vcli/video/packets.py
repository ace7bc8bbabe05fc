"""The packets of a video's main stream, and what they tell without being decoded."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import av
import numpy as np
from av import VideoCodecContext, VideoFrame

from i2vcli.boxes import Array
from i2vcli.files import file_stamps
from i2vcli.video.container import demuxed, open_stream

# Whole files end this near their stated length; less would call some of them damaged.
MISSING_END_S = 0.25
MAX_REORDERING = 32  # No codec stores a frame further than this from where it is shown.


def skip_unneeded(codec: VideoCodecContext, skip: bool) -> None:
    """Whether the next packet is passed over if no other refers to it. Only H.264 says for sure."""
    codec.skip_frame = "NONREF" if skip and codec.name == "h264" else "DEFAULT"


class PacketReader:
    """One pass over a file. `damaged` and `stated_s` are final once it has run out."""

    def __init__(self, path: Path) -> None:
        self.path, self.damaged, self.stated_s = path, False, 0.0

    def packets(self) -> Iterator[av.Packet[Any] | None]:
        """The stream's packets, and then None while the file is still open."""
        with open_stream(self.path) as (container, stream):
            self._codec, self.stated_s = stream.codec_context, (container.duration or 0) / 1e6
            self._codec.thread_type = "AUTO"
            reached_s, count = -math.inf, 0
            try:
                for packet in demuxed(container):  # Sound counts toward the file's length too.
                    stamp = packet.pts if packet.pts is not None else packet.dts
                    if stamp is not None and packet.time_base:
                        end = stamp + (packet.duration or 0)
                        reached_s = max(reached_s, end * float(packet.time_base))
                    if packet.stream_index == stream.index:
                        self.damaged |= packet.is_corrupt
                        count += 1
                        yield packet
            except av.FFmpegError:
                self.damaged = True
            yield None
            if container.format.name == "avi":  # FFmpeg shortens a cut-off AVI's duration itself.
                self.stated_s = stream.frames * float(stream.time_base or 0)
            all_there = stream.frames and count >= stream.frames
            if not all_there and -math.inf < reached_s < self.stated_s - MISSING_END_S:
                self.damaged = True

    def pictures(
        self, first_packet: int = 0, stamps: Container[int] | None = None
    ) -> Iterator[VideoFrame]:
        """Decodes from that packet on. A packet that fails is marked as damage, and passed over.

        Given `stamps`, other pictures may be left out.
        """
        for number, packet in enumerate(self.packets()):
            if number >= first_packet:
                is_unwanted = packet is not None and stamps is not None and packet.pts not in stamps
                skip_unneeded(self._codec, is_unwanted)
                try:
                    pictures = self._codec.decode(packet)
                except av.FFmpegError:
                    self.damaged = True
                else:
                    self.damaged |= any(picture.is_corrupt for picture in pictures)
                    yield from pictures


@dataclass
class PacketIndex:
    stamps: Array  # Of the frames, in the order in which they are shown.
    keyframes: Array  # (K, 2): each one's packet number and stamp.
    damaged: bool

    def entries(self, stamp: int) -> list[int]:
        """The two nearest packets from which decoding could reach this frame."""
        return self.keyframes[self.keyframes[:, 1] <= stamp, 0][:-3:-1].tolist()


def packet_index(path: Path, origin: int) -> PacketIndex | None:
    """The frames from the stamp `origin` on. None unless each packet is one frame, in order."""
    return _packet_index(path, origin, *file_stamps([path]))


@lru_cache(maxsize=2)  # Each clip of a long video asks again.
def _packet_index(path: Path, origin: int, _file_stamp: object) -> PacketIndex | None:
    reader, stamps, keyframes, decoded_at = PacketReader(path), [], [], -math.inf
    for number, packet in enumerate(reader.packets()):
        if packet is None:
            continue
        if packet.pts is None or packet.is_corrupt:
            return None
        if packet.dts is not None:
            if packet.dts < decoded_at:  # Joined recordings restart their clocks.
                return None
            decoded_at = packet.dts
        if packet.is_keyframe:
            keyframes.append((number, packet.pts))
        if packet.pts >= origin and not packet.is_discard:
            stamps.append(packet.pts)
    shown, stored_at = np.unique(stamps, return_index=True)
    if not len(shown) == len(stamps) > 0:
        return None
    if np.abs(stored_at - np.arange(len(shown))).max() > MAX_REORDERING:
        return None
    return PacketIndex(shown, np.array(keyframes, int).reshape(-1, 2), reader.damaged)
