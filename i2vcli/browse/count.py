"""`count`: entries, exits, crossings and dwell for each zone and label, in buckets of time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from i2vcli.boxes import Array
from i2vcli.browse.recordings import Recording, recordings
from i2vcli.durations import seconds_in
from i2vcli.errors import I2VError, UsageError
from i2vcli.facts.visits import VisitRow, visit_rows
from i2vcli.graph.model import SceneGraph, VideoInfo
from i2vcli.rcb.loading import load_rules

MAX_BUCKETS = 100_000


class Count(NamedTuple):
    video: str
    start: float  # Of the bucket, in seconds of the video.
    time: str | None  # The same by the clock, if the graph knows when it began.
    zone: str
    label: str
    entries: int
    exits: int
    crossings: dict[str, int]
    dwell_s: list[float]  # Of each visit that ended in the bucket.
    most_at_once: int
    km_h: list[float]  # Of each visit or crossing, if the rules give the ground's scale.


def with_zones(recording: Recording, rules: Sequence[str | Path]) -> SceneGraph:
    """Zones of these rule files take the place of the graph's own."""
    graph = recording.read()
    if rules:
        base = load_rules(list(map(Path, rules)))
        graph.zones, graph.video.ground = base.zones, base.ground or graph.video.ground
    if not graph.zones:
        raise I2VError(
            f"{(rules or recording.files)[0]}: has no zones. "
            "Draw some with `i2v view`, and give --rules."
        )
    return graph


def count(
    graphs: Iterable[str | Path], per: float | str | None = None, rules: Sequence[str | Path] = ()
) -> list[Count]:
    """Without `per`, each video is one bucket."""
    per_s = None if per is None else seconds_in("--per", per)
    return [
        row
        for one in recordings(graphs)
        for row in _counts(one.name, with_zones(one, rules), per_s)
    ]


def _bucket_starts(video: VideoInfo, per_s: float | None) -> Array:
    """On the clock's own quarters and hours, where the clock is known."""
    ((first_s, end_s),) = video.seconds([video.analysed])
    if per_s is None:
        return np.array([first_s])
    if not per_s or (end_s - first_s) / per_s > MAX_BUCKETS:
        raise UsageError(f"--per gives over {MAX_BUCKETS:,} buckets. Take a longer time.")
    began, since_midnight_s = video.began, 0.0
    if began:
        since_midnight_s = (
            began - began.replace(hour=0, minute=0, second=0, microsecond=0)
        ).total_seconds()
    before_s = (first_s + since_midnight_s) % per_s
    return np.arange(first_s - before_s, max(end_s - 1e-6, first_s + 1e-6), per_s).clip(min=first_s)


def _most_at_once(stays: Sequence[VisitRow], starts: Array) -> Array:
    comings, goings = np.sort(np.reshape([(one.start_s, one.end_s) for one in stays], (-1, 2)), 0).T
    moments = np.append(starts, comings)
    there = np.searchsorted(comings, moments, "right") - np.searchsorted(goings, moments, "right")
    most = np.zeros(len(starts), int)
    np.maximum.at(most, (np.searchsorted(starts, moments, "right") - 1).clip(0), there)
    return most


def _counts(name: str, graph: SceneGraph, per_s: float | None) -> Iterator[Count]:
    starts, began = _bucket_starts(graph.video, per_s), graph.video.began
    groups: dict[tuple[str, str], list[VisitRow]] = defaultdict(list)
    for visit in visit_rows(graph):
        groups[visit.zone, visit.label].append(visit)

    def bucket(seconds: float) -> int:
        return max(int(np.searchsorted(starts, seconds, "right")) - 1, 0)

    for (zone, label), visits in sorted(groups.items()):
        is_area, ended = len(set(graph.zones[zone])) > 2, defaultdict(list)
        for visit in sorted(visits, key=lambda visit: visit.end_s):
            ended[bucket(visit.end_s)].append(visit)
        entries = Counter(bucket(visit.start_s) for visit in visits if visit.entered)
        most = _most_at_once(visits if is_area else [], starts)
        for number, start in enumerate(starts.tolist()):
            own, clock = ended[number], began and began + timedelta(seconds=round(start, 3))
            yield Count(
                name,
                round(start, 3),
                clock.isoformat(timespec="seconds") if clock else None,
                zone,
                label,
                entries[number],
                sum(visit.exited for visit in own),
                dict(sorted(Counter(visit.direction for visit in own if visit.direction).items())),
                [round(visit.end_s - visit.start_s, 2) for visit in own if is_area],
                int(most[number]),
                [visit.km_h for visit in own if visit.km_h is not None],
            )
