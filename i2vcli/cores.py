"""How many threads one call of a model may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

THREADS = "OMP_NUM_THREADS"  # Ray sets it too. NumPy reads it when it is imported.
CORES_PER_JOB = 2  # One detects, and the other decodes and follows.


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def threads() -> int:
    """0 leaves it to the runtime, which knows real cores from hyperthreads."""
    if (given := os.environ.get(THREADS, "")).isdecimal():
        return int(given)
    return usable_cores() if usable_cores() != os.cpu_count() else 0


@contextmanager
def cores_shared(sharers: int) -> Iterator[None]:
    """For models that several call at once. Threads that wait for a busy core only waste it."""
    if is_ours := sharers > 1 and THREADS not in os.environ:
        os.environ[THREADS] = str(max(usable_cores() // sharers, 1))
    try:
        yield
    finally:
        if is_ours:
            del os.environ[THREADS]
