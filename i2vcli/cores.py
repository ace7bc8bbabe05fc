"""How many threads one call of a model may use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_sharers = 1


def threads() -> int:
    """0 leaves it to the runtime, which knows real cores from hyperthreads."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # Ray sets it.
        return int(given)
    every = os.cpu_count() or 1
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else every
    return max(usable // _sharers, 1) if _sharers > 1 or usable != every else 0


@contextmanager
def cores_shared(sharers: int) -> Iterator[None]:
    """For models that several call at once. Threads that wait for a busy core only waste it."""
    global _sharers
    before, _sharers = _sharers, sharers
    try:
        yield
    finally:
        _sharers = before
