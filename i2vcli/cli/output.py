"""Printing. Users' text stays text: no markup and no control characters reach the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

_PASSWORD = re.compile(
    r"\b(\w{2,5}:/{1,2})?[\w.-]{2,64}:\S{1,200}@"
)  # As in rtsp://user:password@host.


def plain(text: object) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def say(text: str) -> None:
    """Progress and summaries go to stderr, so that stdout holds only results."""
    print(_PASSWORD.sub(r"\1", plain(text)), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO | None = None
) -> None:
    """Plain columns, never wrapped or cut, so that grep works on them."""
    from rich.cells import cell_len

    body = [list(row) for row in rows]
    lines = [list(header)] + [
        [f"{c:.1f}" if isinstance(c, float) else plain(c) for c in row] for row in body
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [any(isinstance(row[n], int | float) for row in body) for n in range(len(header))]
    for line in lines:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = (p + c if right else c + p for c, p, right in zip(line, pads, numeric, strict=True))
        print("  ".join(cells).rstrip(), file=file)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))
