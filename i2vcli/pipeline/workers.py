"""The jobs of a batch in several processes of this machine."""

import logging
import os
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import suppress
from logging.handlers import BufferingHandler
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Thread

from i2vcli.cores import CORES_PER_JOB, cores_shared, threads, usable_cores
from i2vcli.devices import free_bytes, resolve_device
from i2vcli.errors import I2VError
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.attempts import attempt_elsewhere
from i2vcli.pipeline.jobs import Job
from i2vcli.pipeline.run import Pipeline

log = logging.getLogger("i2v")
WORTH_A_PROCESS_S = 20  # Of footage. Less is done before another process has loaded its models.
GPU_BYTES_PER_JOB = 3 << 30
Message = tuple[int, str]  # Its level of logging, and its text.


def process_count(pipeline: Pipeline, jobs: Sequence[Job]) -> int:
    """As many as the footage is worth, and as the cores and the GPU have room for."""
    videos = [job.video for job in jobs if job.video and not job.tracks]
    cores = threads() or usable_cores()
    most, length_s = min(len(videos), cores), 0.0
    for video in videos if most > 1 else ():
        with suppress(I2VError):  # It is reported when its turn comes.
            length_s += pipeline.open(video).stated_s
        if length_s >= most * WORTH_A_PROCESS_S:
            break
    if (most := min(most, int(length_s / WORTH_A_PROCESS_S))) <= 1:
        return 1
    if (device := resolve_device(pipeline.settings.device)) == "cpu":
        return max(min(most, cores // CORES_PER_JOB), 1)
    return max(min(most, free_bytes(device) // GPU_BYTES_PER_JOB), 1)


def _start(lifeline: Connection) -> None:
    """A worker is silent, and ends at once when the other end of its lifeline is closed."""
    import cv2

    def end_with_parent() -> None:
        lifeline.poll(None)
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    log.setLevel(logging.INFO)
    cv2.setNumThreads(threads())


def _work(settings_json: str, job: Job) -> tuple[SceneGraph | I2VError, list[Message]]:
    log.handlers = [said := BufferingHandler(sys.maxsize)]
    result = attempt_elsewhere(settings_json, job)
    return result, _messages(said)


def _messages(said: BufferingHandler) -> list[Message]:
    return [(record.levelno, record.getMessage()) for record in said.buffer]


def in_processes(
    count: int, pipeline: Pipeline, jobs: Sequence[Job]
) -> Generator[tuple[Job, SceneGraph | I2VError]]:
    """Results in the order in which they finish."""
    settings_json, context = pipeline.settings.model_dump_json(), get_context("spawn")
    log.addHandler(said := BufferingHandler(sys.maxsize))
    try:
        if resolve_device(pipeline.settings.device) == "cpu" and not all(j.tracks for j in jobs):
            pipeline.load_models()  # Or on a first run, each worker would prepare them.
    finally:
        log.removeHandler(said)
    told = set(_messages(said))
    lifeline, held = context.Pipe(duplex=False)
    with (
        cores_shared(count),
        ProcessPoolExecutor(count, context, _start, (lifeline,)) as pool,
        held,
    ):
        running = {pool.submit(_work, settings_json, job): job for job in jobs}
        for finished in as_completed(running):
            job, messages = running.pop(finished), list[Message]()
            try:
                result, messages = finished.result()
            except BrokenExecutor:
                result = I2VError(
                    "a worker was killed, perhaps for lack of memory. "
                    "Run the command again with --jobs 1 to do the rest."
                )
            for message in (message for message in messages if message not in told):
                told.add(message)
                log.log(*message)
            yield job, result
        pool.shutdown()
