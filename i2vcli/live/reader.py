"""Reads a source in a thread of its own: it keeps the time, drops frames, and reconnects."""

import logging
import time
from contextlib import suppress
from http.client import HTTPException
from queue import Full, Queue
from threading import Event, Thread

import av

from i2vcli.errors import I2VError
from i2vcli.live.address import cause_of
from i2vcli.live.sources import Source
from i2vcli.perception.keyframes import FLOW_STEP_S
from i2vcli.video.frame import Frame, Orientation

log = logging.getLogger("i2v")
# Eight seconds, and three of 4K. More hides longer stalls, and delays events for longer.
QUEUED_FRAMES, QUEUED_PIXELS = 120, 375_000_000
OVERLOADED_FRAMES = 22
READ_AHEAD = 8  # Of a source that can wait.
RETRY_S, PATIENCE_S = 1.0, 15.0
MAX_JUMP_S = 5.0  # A stream's clock that jumps further has been set anew.


class Reader(Thread):
    """Frames' seconds count from `started`, a monotonic time. None in `frames` is the end.

    A source that has never answered is given up after a while, unless the reader is `patient`.
    """

    def __init__(self, source: Source, started: float, stop: Event, *, patient: bool) -> None:
        super().__init__(daemon=True)
        self.source, self.started, self.stop, self.patient = source, started, stop, patient
        self.frames: Queue[Frame | None] = Queue(QUEUED_FRAMES)
        self.error: I2VError | None = None
        self.dropped, self._latest_s = 0, -1.0

    def run(self) -> None:
        source, told = self.source, ""
        while not self.stop.is_set():
            before_s, cause = self._latest_s, "the stream ended"
            try:
                self._read()
            except I2VError as error:
                self.error = error
                break
            except (av.FFmpegError, OSError, HTTPException, ValueError) as error:
                cause = cause_of(error)
            is_hopeless = self._latest_s < 0 and not self.patient and self._now_s() > PATIENCE_S
            if not source.is_live or is_hopeless or self.stop.is_set():
                if self._latest_s < 0 and not self.stop.is_set():
                    self.error = I2VError(
                        f"{source}: gave no picture ({cause}). Check that a player opens it."
                    )
                break
            if cause != told or self._latest_s != before_s:
                log.warning(f"{source}: {(told := cause)}. Trying again.")
            self.stop.wait(RETRY_S)
        self._put(None)

    @property
    def is_overloaded(self) -> bool:
        return self.source.is_live and self.frames.qsize() > OVERLOADED_FRAMES

    def _now_s(self) -> float:
        return time.monotonic() - self.started

    def _read(self) -> None:
        offset_s, last_s, is_new = 0.0, None, True
        for picture, own_s in self.source.pictures(lambda: self.is_overloaded):
            if self.stop.is_set():
                return
            now_s = self._now_s()
            own_s = (
                (now_s if self.source.is_live else (last_s or 0) + 0.04) if own_s is None else own_s
            )
            # A camera's clock drifts from ours, which shows when frames are late with none waiting.
            has_drifted = (
                self.source.is_live
                and self.frames.empty()
                and now_s - own_s - offset_s > MAX_JUMP_S
            )
            if (
                last_s is None
                or has_drifted
                or not -1 < own_s - last_s < (MAX_JUMP_S if self.source.is_live else 3600)
            ):
                earliest_s = max(self._latest_s + FLOW_STEP_S + 1e-3, 0)
                offset_s = (max(now_s, earliest_s) if self.source.is_live else earliest_s) - own_s
            last_s, seconds = own_s, own_s + offset_s
            if seconds - self._latest_s < FLOW_STEP_S:  # Nothing needs more than fifteen a second.
                continue
            self._latest_s = seconds
            most = QUEUED_FRAMES if self.source.is_live else READ_AHEAD
            self.frames.maxsize = min(most, QUEUED_PIXELS // (picture.width * picture.height))
            if self.source.is_live and self.frames.full():
                self.dropped += 1
                continue
            orientation = Orientation.of(picture)
            size = (picture.width, picture.height)[:: -1 if orientation.transposed else 1]
            self._put(Frame(0, seconds, (size[0], size[1]), picture, orientation, is_new))
            is_new = False

    def _put(self, frame: Frame | None) -> None:
        while not self.stop.is_set():
            with suppress(Full):
                return self.frames.put(frame, timeout=0.2)
