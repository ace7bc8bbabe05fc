"""Queries across many graph files, and totals over what they find."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

from i2vcli.durations import parse_seconds
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import files_in
from i2vcli.graph.io import graph_names
from i2vcli.graph.outline import read_outline
from i2vcli.graph.patterns import Query
from i2vcli.graph.rows import Row
from i2vcli.graph.timing import covered_length
from i2vcli.names import canonical
from i2vcli.vocabulary import shipped_groups

log = logging.getLogger("i2v")


class Hit(NamedTuple):
    graph: Path
    row: Row

    @property
    def video(self) -> str:
        return self.row.video

    @property
    def seconds(self) -> tuple[float, float]:
        return self.row.start_s, self.row.end_s

    @property
    def name(self) -> str:
        parts = self.row[3:9]  # Who does what to whom, and where.
        return " ".join(str(part) for part in parts if part is not None)


class Total(NamedTuple):
    video: str
    name: str
    relations: int
    seconds: float  # Time that several relations share counts once.


def graph_files(paths: Iterable[str | Path]) -> dict[str, Path]:
    """By name. A folder stands for the graphs in it, at any depth."""
    files: list[Path] = []
    for path in map(Path, paths):
        found = files_in(path, {".json"}, deep=True) if path.is_dir() else [path]
        if not found:
            raise I2VError(f"{path}: holds no graphs. Make some with `i2v infer`.")
        files += [file for file in found if file.name.endswith(".graph.json")] or found
    return graph_names(list({file.resolve(): file for file in files}.values()))


def query(graphs: Iterable[str | Path], pattern: str, **filters: float | str | None) -> list[Hit]:
    """`filters` are min_score, min_duration, max_duration, start and end."""
    try:
        given = {
            key: float(value) if key == "min_score" else parse_seconds(value)
            for key, value in filters.items()
            if value is not None
        }
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    wanted, hits, words = Query(pattern, **given), list[Hit](), set[str]()
    for name, file in graph_files(graphs).items():
        outline = read_outline(file)
        labels = {track.id: track.label for track in outline.objects}
        found = sorted(wanted.matching(outline), key=lambda r: r.frames)
        hits += (Hit(file, Row.of(name, relation, labels)) for relation in found)
        if not hits:
            words.update(labels.values(), (r.predicate for r in outline.events), shipped_groups())
    if not hits:
        log.info(f"Nothing matches.{_hint(pattern, words)}")
    return hits


def _hint(pattern: str, names: set[str]) -> str:
    known = {word for name in names for word in canonical(name).split()}
    for word in canonical(pattern.replace(",", " ").replace("|", " ")).split():
        if word.isalpha() and word not in known:
            near = get_close_matches(word, known, n=1)
            return f' No graph says "{word}".' + (f' Did you mean "{near[0]}"?' if near else "")
    return ""


def totals(hits: Sequence[Hit], by: Literal["object", "zone", "predicate"]) -> list[Total]:
    spans: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for _, row in hits:
        parties = ((row.subject, row.subject_id), (row.object, row.object_id))
        names: dict[str, list[str | None]] = {"zone": [row.zone], "predicate": [row.predicate]}
        for name in names.get(by) or [label and f"{label} {id}" for label, id in parties]:
            if name:
                spans[row.video, name].append((row.start_s, row.end_s))
    return [
        Total(*key, len(own), round(covered_length(own, 0, math.inf), 3))
        for key, own in spans.items()
    ]
