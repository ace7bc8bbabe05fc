"""`i2v query`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from i2vcli.cli.options import CsvFlag, End, Force, JsonFlag, Sound, Start, check_one_format, option
from i2vcli.cli.output import counted, say, show_json, show_table
from i2vcli.errors import UsageError


class Grouping(StrEnum):
    object = "object"
    zone = "zone"
    predicate = "predicate"


def query(
    graphs: Annotated[list[Path], Argument(metavar="GRAPH...", help="Graphs, or folders of them.")],
    pattern: Annotated[str, Argument(help='Such as "person * bicycle" or "* pass|follow car".')],
    min_score: Annotated[
        float | None, Option(metavar="X", min=0, max=1, help="From 0 to 1.")
    ] = None,
    min_duration: Annotated[str | None, option("TIME", "Only what lasts this long.")] = None,
    max_duration: Annotated[str | None, option("TIME", "Only what lasts no longer.")] = None,
    start: Start = None,
    end: End = None,
    count: Annotated[
        Grouping | None, Option(case_sensitive=False, help="Give counts and total time for each.")
    ] = None,
    clips: Annotated[Path | None, option("FOLDER", "Cut each match out of its video.")] = None,
    sound: Sound = False,
    force: Force = False,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find relations in graphs."""
    from i2vcli.browse.query import Total, totals
    from i2vcli.browse.query import query as find
    from i2vcli.graph.rows import Row, csv_text

    check_one_format(as_json, as_csv)
    if pattern.lower().endswith(".json"):
        raise UsageError('the pattern comes last, in quotes: i2v query GRAPH "person * bicycle"')
    durations = {"min_duration": min_duration, "max_duration": max_duration}
    hits = find(graphs, pattern, min_score=min_score, start=start, end=end, **durations)
    header = Total._fields if count else Row._fields
    rows: list[Any] = totals(hits, count.value) if count else [hit.row for hit in hits]
    if as_json:
        show_json([row._asdict() for row in rows])
    elif as_csv:
        sys.stdout.buffer.write(csv_text(header, rows).encode())
    elif rows and count:
        show_table(header, rows)
    elif rows:
        titles = ("video", "from s", "to s", "subject", "relation", "object", "score")
        show_table(titles, [(*row[:3], *row.words(), f"{row.score:.2f}") for row in rows])
    if clips and hits:
        from i2vcli.browse.clips import cut_clips

        written = cut_clips(hits, clips, sound=sound, force=force)
        say(f"Wrote {counted(len(written), 'clip')} to {clips}.")
