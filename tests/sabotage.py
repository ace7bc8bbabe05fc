"""Runs a command in a process of its own, in which one write goes wrong after a few bytes."""

import io
import multiprocessing
import os
import resource
import signal
import sys
from importlib.metadata import EntryPoint

from i2vcli import registry
from i2vcli.cli.main import main

_processes = multiprocessing.get_context("forkserver")


def _command(arguments, doomed, kill, pipe):
    begun = set()

    def watch(event, details):
        if event == "open" and str(details[0]).endswith(".partial"):
            begun.add(str(details[0]))
            if len(begun) == doomed:
                resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    if kill:
        signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    registry.installed("detectors")["blocks"] = EntryPoint("blocks", "scenes:BlockDetector", "")
    sys.stdout, sys.stderr = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    sys.addaudithook(watch)
    try:
        main(arguments)
    finally:
        pipe.send(sys.stderr.getvalue()[-2000:])


def sabotaged(command, doomed, *, kill):
    """The exit code and stderr, when write number `doomed` meets `kill -9` or a full disk."""
    _processes.set_forkserver_preload(["i2vcli.pipeline.batch", "i2vcli.training.loop", "timm"])
    ours, theirs = _processes.Pipe()
    process = _processes.Process(target=_command, args=(command.split(), doomed, kill, theirs))
    process.start()
    process.join()
    return process.exitcode, ours.recv() if ours.poll() else ""
