"""Watches several sources at once, with one set of models."""

import json
import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from datetime import datetime
from functools import partial
from pathlib import Path
from queue import Empty
from threading import Event

from i2vcli.errors import I2VError, UsageError
from i2vcli.live.address import Address
from i2vcli.live.outbox import Outbox, post
from i2vcli.live.reader import Reader
from i2vcli.live.sources import Source
from i2vcli.live.watcher import GRAPH_S, Watcher
from i2vcli.pipeline.run import Pipeline

log = logging.getLogger("i2v")
SILENT_S = 3.0  # With no frame for this long, what holds is ended and the graph is stored.
TELL_DROPS_S = 30.0


def watch(
    typed: Sequence[str],
    pipeline: Pipeline,
    folder: Path,
    show: Callable[[str], None],
    *,
    post_to: str | None = None,
    clips: str | None = None,
    graph_s: float = GRAPH_S,
) -> None:
    """Until the sources end, or this thread is interrupted. `show` gets each event as JSON."""
    sources, stop = list(map(Source, typed)), Event()
    if twice := [name for name, count in Counter(s.name for s in sources).items() if count > 1]:
        raise UsageError(f'two sources are both "{twice[0]}". Give each once.')
    address = Address(post_to, ("http", "https")) if post_to else None
    watchers = [
        Watcher(pipeline, folder, name=s.name, clips=clips, graph_s=graph_s) for s in sources
    ]

    def shown(line: str) -> None:
        try:
            show(line)
        except OSError:  # Whoever read the events has gone.
            stop.set()

    outboxes = [Outbox("the output", shown)]
    outboxes += [Outbox(str(address), partial(post, address))] if address else []
    started, began, readers = time.monotonic(), datetime.now().astimezone(), []
    for source, watcher in zip(sources, watchers, strict=True):
        watcher.began = pipeline.settings.began.astimezone() if pipeline.settings.began else began
        has_worked = bool(watcher.store and watcher.store.ended)
        readers.append(Reader(source, started, stop, patient=has_worked or len(sources) > 1))
        readers[-1].start()
        log.info(f"Watching {source}. Its graphs go to {folder / source.name}-*.graph.json.")
    with ThreadPoolExecutor(len(sources)) as pool:
        try:
            running = [
                pool.submit(_follow, *one, outboxes) for one in zip(readers, watchers, strict=True)
            ]
            while wait(running, 0.2, FIRST_EXCEPTION).not_done and not any(
                f.done() and f.exception() for f in running
            ):
                pass
        except KeyboardInterrupt, SystemExit:
            log.info("Stopping.")
        finally:
            stop.set()
    for reader in readers:
        reader.join(1)
    for outbox in outboxes:
        outbox.close()
    for future in running:
        future.result()
    if errors := [str(reader.error) for reader in readers if reader.error]:
        raise I2VError("\n".join(errors))


def _follow(reader: Reader, watcher: Watcher, outboxes: Sequence[Outbox]) -> None:
    def send(events: Sequence[object]) -> None:
        for line in map(json.dumps, events):
            for outbox in outboxes:
                outbox.put(line)

    counted, told, told_at, heard_at = 0, 0, -math.inf, time.monotonic()
    while not reader.stop.is_set():
        try:
            if (frame := reader.frames.get(timeout=0.2)) is None:
                break
        except Empty:
            is_silent = reader.source.is_live and time.monotonic() - heard_at > max(
                SILENT_S, watcher.pause_s
            )
            send(watcher.pause() if is_silent else [])
            continue
        dropped = reader.dropped
        watcher.dropped, counted = watcher.dropped + dropped - counted, dropped
        watcher.is_behind = reader.source.is_live and reader.frames.qsize() > 1
        watcher.is_overloaded = reader.is_overloaded
        send(watcher.push(frame))
        heard_at = time.monotonic()
        if counted > told and heard_at - told_at > TELL_DROPS_S:
            log.warning(
                f"{reader.source}: is ahead of i2v, so {counted - told:,} frames were dropped."
            )
            told, told_at = counted, heard_at
    send(watcher.close())
    if counted:
        log.info(f"{reader.source}: {counted:,} frames were dropped in all.")
