"""Sends lines on in a thread of its own, so that a slow receiver never stalls the camera."""

import logging
import time
from collections import deque
from collections.abc import Callable
from http.client import HTTPException
from threading import Condition, Thread
from urllib.error import HTTPError

from i2vcli.live.address import Address, cause_of

log = logging.getLogger("i2v")
MOST_WAITING = 10_000  # Then the oldest is dropped.
RETRY_WAITS_S = (0.5, 1, 2, 4, 8, 15, 30)
FAREWELL_S = 5.0


class Outbox:
    def __init__(self, name: str, send: Callable[[str], None]) -> None:
        self.name, self._send, self._lost = name, send, 0
        self._lines, self._changed, self._is_busy = deque[str](), Condition(), False
        Thread(target=self._run, daemon=True).start()

    def put(self, line: str) -> None:
        with self._changed:
            if len(self._lines) >= MOST_WAITING:
                self._lines.popleft()
                if (lost := self._lost + 1) % MOST_WAITING == 1:
                    log.warning(f"{self.name}: is too slow, so the oldest events are dropped.")
                self._lost = lost
            self._lines.append(line)
            self._changed.notify_all()

    def close(self) -> None:
        """Waits while lines still go out."""
        with self._changed:
            while (self._lines or self._is_busy) and self._changed.wait(FAREWELL_S):
                pass
            if lost := self._lost + len(self._lines) + self._is_busy:
                log.warning(f"{self.name}: {lost:,} events were not sent.")

    def _run(self) -> None:
        while True:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._lines)
                line, self._is_busy = self._lines.popleft(), True
            self._send(line)


def post(address: Address, line: str) -> None:
    """Tries again for a minute, unless the receiver says that the request itself is wrong."""
    for wait_s in (*RETRY_WAITS_S, None):
        try:
            return address.opened(line.encode()).close()
        except (OSError, HTTPException, ValueError) as error:
            is_final = (
                isinstance(error, HTTPError) and error.code < 500 and error.code not in (408, 429)
            )
            if wait_s is None or is_final:
                return log.warning(f"{address}: did not take an event ({cause_of(error)}).")
            time.sleep(wait_s)
