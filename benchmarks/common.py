"""What the benchmarks share: their arguments, timing a process, and printing a table."""

import argparse
import logging
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
I2V = [sys.executable, "-m", "i2vcli"]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the data folder; see docs/benchmarks.md")
    arguments.add_argument("--work", type=Path, default=Path("runs/benchmarks"))
    return arguments


def quiet() -> None:
    logging.getLogger("i2v").setLevel(logging.ERROR)


def unpacked(archive: Path, work: Path) -> Path:
    folder = work / archive.name.split(".")[0]
    if not folder.is_dir():
        with tarfile.open(archive) as packed:
            packed.extractall(work, filter="data")
    return folder


@dataclass
class Cost:
    seconds: float
    megabytes: float


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def timed(command: Sequence[object]) -> Cost:
    """The whole process, from start to exit."""
    started = time.perf_counter()
    silent = subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), stdout=silent, stderr=silent)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, printed row by row as the figures come."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
