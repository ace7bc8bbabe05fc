"""What `watch` can open: a stream's address, a local camera, a file, or stdin."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPResponse
from pathlib import Path

import av
from av.container import InputContainer

from i2vcli.errors import UsageError
from i2vcli.graph.io import graph_name
from i2vcli.live.address import TIMEOUT_S, Address
from i2vcli.video.container import demuxed, open_container, open_input
from i2vcli.video.packets import skip_unneeded

STDIN = "-"
_CAMERA_FORMATS = {"linux": "v4l2", "darwin": "avfoundation", "win32": "dshow"}
_QUICK = {"analyzeduration": "500000"}  # FFmpeg would first read five seconds.
_UNTIMED = {"mpjpeg", "mjpeg", "jpeg_pipe"}  # FFmpeg makes their timestamps up.


class Source:
    def __init__(self, typed: str) -> None:
        self._typed = typed
        self._address = (
            Address(typed, ("rtsp", "rtsps", "http", "https")) if "://" in typed else None
        )
        self._is_camera = bool(re.fullmatch(r"\d+|/dev/video\d+|video=.+", typed))
        self.is_live = bool(self._address) or self._is_camera  # Whether it comes back after an end.
        self.is_file = not self.is_live and typed != STDIN
        if self.is_file and not Path(typed).exists():
            shown = "the source" if "@" in typed else typed
            raise UsageError(f"{shown}: no such file. Give an address, a camera's number, or -.")
        self.name = "stdin" if typed == STDIN else graph_name(Path(typed))
        if self.is_live:
            self.name = (
                self._address.name if self._address else "camera-" + re.sub(r"\W+", "", typed)
            )

    def __str__(self) -> str:
        return str(self._address or self.name)

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        typed, address = self._typed, self._address
        with ExitStack() as stack:
            if self.is_file:
                container = stack.enter_context(open_container(Path(typed)))
            elif typed == STDIN:
                container = open_input(sys.stdin.buffer.raw, None, None, **_QUICK)  # type: ignore[union-attr]
            elif address is None:
                device = (
                    f"/dev/video{typed}" if typed.isdigit() and sys.platform == "linux" else typed
                )
                container = open_input(device, _CAMERA_FORMATS.get(sys.platform), framerate="30")
            elif address.scheme.startswith("rtsp"):
                only_tcp = {"protocol_whitelist": "tcp,tls", "rtsp_transport": "tcp"}
                options = only_tcp | _QUICK | {"allowed_media_types": "video"}
                container = open_input(address.with_login, "rtsp", 2 * TIMEOUT_S, **options)
            else:  # As an open file, so that it can lead FFmpeg to no other address.
                response = stack.enter_context(address.opened())
                self.is_live = response.length is None
                container = open_input(_Arriving(response), None, None, **_QUICK)  # type: ignore[arg-type]
            yield container if self.is_file else stack.enter_context(container)

    def pictures(
        self, is_overloaded: Callable[[], bool]
    ) -> Iterator[tuple[av.VideoFrame, float | None]]:
        """Of one connection, each with its time by the stream's own clock, if there is one.

        While its reader `is_overloaded`, it leaves out those that no other one needs.
        """
        with self._opened() as container:
            if (stream := next(iter(container.streams.video), None)) is None:
                raise UsageError(f"{self}: has no picture. Give a camera's stream.")
            is_timed = not (self.is_live and container.format.name in _UNTIMED)
            for packet in (one for one in demuxed(container) if one.stream_index == stream.index):
                if codec := stream.codec_context:  # Without one, decoding names the fault.
                    skip_unneeded(codec, is_overloaded())
                with suppress(av.InvalidDataError):  # A stream is joined between its keyframes.
                    yield from ((one, one.time if is_timed else None) for one in packet.decode())
            yield from ((one, one.time) for one in stream.codec_context.decode(None))


class _Arriving:
    """A response that gives what has come, where its own `read` would wait for a full buffer."""

    def __init__(self, response: HTTPResponse) -> None:
        self.read = response.read1
