"""Keeps the last seconds as JPEG, and writes the video round each event that matches a pattern."""

import logging
import re
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from threading import Semaphore

import numpy as np

from i2vcli.datasets.pixels import decoded, encoded
from i2vcli.errors import I2VError
from i2vcli.files import replacing
from i2vcli.graph.model import SceneGraph
from i2vcli.graph.patterns import Query
from i2vcli.live.events import MAX_LATE_S, LiveRelation
from i2vcli.live.store import free_name
from i2vcli.video.encode import encode_frames
from i2vcli.video.frame import Frame, size_with_short_side

log = logging.getLogger("i2v")
MARGIN_S, LONGEST_S = 2.0, 20.0
SHORT_SIDE, QUALITY = 720, 80
MOST_WAITING = 8
Picture = tuple[float, bytes]


class Clips:
    def __init__(self, pattern: str, folder: Path, source: str) -> None:
        self.query, self.folder, self.source = Query(pattern), folder, source
        self._pictures, self._due = deque[Picture](), list[tuple[LiveRelation, str]]()
        self._writer, self._room = ThreadPoolExecutor(1), Semaphore(MOST_WAITING)

    def add(self, frame: Frame) -> None:
        size = size_with_short_side(frame.size, min(*frame.size, SHORT_SIDE))
        self._pictures.append((frame.seconds, encoded(frame.rgb(size), QUALITY)))
        while self._pictures[0][0] < frame.seconds - LONGEST_S - MAX_LATE_S:
            self._pictures.popleft()
        self._write(frame.seconds)

    def consider(self, event: LiveRelation, graph: SceneGraph, began: datetime) -> None:
        only = {"relations": [event.relation], "implied": [], "objects": [*event.tracks.values()]}
        if any(one is event.relation for one in self.query.matching(graph.model_copy(update=only))):
            words = re.sub(r"\W+", "-", " ".join(event.relation.words(event.tracks)).strip())
            self._due.append((event, f"{self.source}-{began:%Y%m%d-%H%M%S}-{words[:60]}"))

    def close(self) -> None:
        self._write(np.inf)
        self._writer.shutdown()

    def _write(self, now_s: float) -> None:
        for due in self._due.copy():
            event, name = due
            end_s = min(event.end_s + MARGIN_S, event.start_s + LONGEST_S)
            if now_s > end_s and (event.has_ended or now_s > event.start_s + LONGEST_S):
                self._due.remove(due)
                own = [one for one in self._pictures if event.start_s - MARGIN_S <= one[0] <= end_s]
                if len(own) > 1 and self._room.acquire(blocking=False):
                    self._writer.submit(self._encode, own, name)
                else:
                    log.warning(f"{name}: there was no time or no video for this clip.")

    def _encode(self, pictures: Sequence[Picture], name: str) -> None:
        times = np.array([seconds for seconds, _ in pictures])
        frames = (Frame.of(np.asarray(decoded(jpeg))) for _, jpeg in pictures)
        size = Frame.of(np.asarray(decoded(pictures[0][1]))).size
        try:
            with replacing(free_name(self.folder, name, ".mp4")) as scratch:
                encode_frames(frames, size, np.append(times, 2 * times[-1] - times[-2]), scratch)
        except I2VError as error:
            log.warning(str(error))
        finally:
            self._room.release()
