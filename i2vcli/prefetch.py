"""Runs an iterator in another thread, a little ahead of its reader."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor

MOST_AHEAD = 64


def prefetched[Item](items: Iterator[Item], share: Callable[[Item], float]) -> Generator[Item]:
    """`share` is how much of the room ahead one item takes. No item may be None."""
    pool = ThreadPoolExecutor(1)
    try:
        waiting = deque([pool.submit(next, items, None)])
        while (item := waiting.popleft().result()) is not None:
            ahead = min(max(int(1 / share(item)), 1), MOST_AHEAD)
            waiting += (pool.submit(next, items, None) for _ in range(ahead - len(waiting)))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
