"""`i2v count`."""

import sys
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from i2vcli.cli.options import CsvFlag, Force, JsonFlag, check_one_format, option
from i2vcli.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from i2vcli.browse.count import Count

WAYS = ("left", "right", "up", "down")


def count(
    graphs: Annotated[list[Path], Argument(metavar="GRAPH...", help="Graphs, or folders of them.")],
    per: Annotated[str | None, option("TIME", "Count in buckets of this length: 15m, 1h.")] = None,
    rules: Annotated[
        list[Path] | None, Option("--rules", metavar="PATH", help="Zones, in place of the graphs'.")
    ] = None,
    chart: Annotated[Path | None, option("PNG", "Also draw the counts over time.")] = None,
    heat_map: Annotated[Path | None, option("PNG", "Also draw where objects have been.")] = None,
    force: Force = False,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Count what enters, leaves and crosses each zone."""
    from i2vcli.browse import charts
    from i2vcli.browse.count import count as counted
    from i2vcli.graph.rows import csv_text
    from i2vcli.ownership import Origin, OutputGuard

    check_one_format(as_json, as_csv)
    guard, pictures = OutputGuard([*graphs, *(rules or ())], force=force), {}
    for kind, file in (("chart", chart), ("heat map", heat_map)):
        if file:
            charts.check_suffix(file)
            pictures[kind] = guard.named(file, Origin(kind, graphs[0]))
    counts = counted(graphs, per, rules or ())
    rows = list(map(_flat, counts))
    if as_json:
        show_json([row._asdict() for row in counts])
    elif as_csv:
        sys.stdout.buffer.write(
            csv_text(list(rows[0]) if rows else [], [[*r.values()] for r in rows]).encode()
        )
    elif rows:
        used = [key for key in rows[0] if key == "start" or any(row[key] for row in rows)]
        show_table(
            [key.replace("_", " ") for key in used], [[r[key] for key in used] for r in rows]
        )
    else:
        say("Nothing came into any zone.")
    for kind, output in pictures.items():
        pixels = charts.chart(counts) if kind == "chart" else charts.heat_map(graphs, rules or ())
        output.write(charts.picture_bytes(pixels, output.path))
        say(f"Wrote {output.path}.")


def _flat(row: Count) -> dict[str, object]:
    """One number in each cell."""
    cells = {k: v for k, v in row._asdict().items() if not isinstance(v, dict | list)}
    cells |= {"time": row.time or ""} | {way: row.crossings.get(way, 0) for way in WAYS}
    medians = {"median_dwell_s": row.dwell_s, "median_km_h": row.km_h}
    return cells | {key: round(median(own), 2) if own else "" for key, own in medians.items()}
