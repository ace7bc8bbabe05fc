"""How far the tracker got in a video, so that an interrupted run can go on from there."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from safetensors import SafetensorError
from safetensors.numpy import load, save

from i2vcli.errors import I2VError
from i2vcli.files import cache_folder, write_bytes
from i2vcli.graph.boxes import Array

EVERY_S = 15.0  # Or less often, so that saving takes under 2 % of the time.
KEPT_S = 30 * 24 * 3600


class Bookmark:
    """A state holds `index` and `seconds` of the frame to go on from, and the tracker's arrays."""

    def __init__(self, fingerprint: str, notes: Callable[[], Mapping[str, Array]]) -> None:
        self.path, self.notes = cache_folder() / "unfinished" / fingerprint, notes
        self.state: dict[str, Array] = {}
        self._due_at = time.monotonic() + EVERY_S
        with suppress(OSError, SafetensorError):
            self.state = load(self.path.read_bytes())

    def offer(self, state: Callable[[], dict[str, Array]]) -> None:
        """Call it wherever tracking could go on from; it saves when that is due."""
        if (started := time.monotonic()) >= self._due_at:
            with suppress(I2VError):  # A full cache must not cost the run.
                write_bytes(self.path, save({**state(), **self.notes()}))
            self._due_at = started + EVERY_S * max(1, 3.5 * (time.monotonic() - started))

    def remove(self) -> None:
        """And with it, those of runs that nobody came back to."""
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            for other in self.path.parent.iterdir():
                if other.stat().st_mtime < time.time() - KEPT_S:
                    other.unlink()
