"""A graph's visits to its zones, as flat rows."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from i2vcli.facts.measures import OBJECT_MEASURES
from i2vcli.facts.objects import Objects
from i2vcli.facts.zones import find_visits
from i2vcli.graph.model import SCENE, SceneGraph
from i2vcli.vocabulary import kinds_of, shipped_groups

NOT_COUNTED = {SCENE, "fixture", "belonging", "part"}  # As in rules/zones.yaml.
BATCH_FRAMES = 500_000  # Of all tracks together. A day's would not fit in memory.


class VisitRow(NamedTuple):
    zone: str
    object: int
    label: str
    start_s: float
    end_s: float
    entered: bool
    exited: bool
    direction: str | None
    km_h: float | None  # With a scale of the ground.


@cache
def is_counted(label: str, kind: str | None) -> bool:
    return NOT_COUNTED.isdisjoint(kinds_of(kind or label, shipped_groups()))


def visit_rows(graph: SceneGraph) -> Iterator[VisitRow]:
    tracks = [
        track for track in graph.objects if graph.zones and is_counted(track.label, track.kind)
    ]
    batches = np.cumsum([len(track.boxes) for track in tracks], dtype=int) // BATCH_FRAMES
    for batch in np.unique(batches):
        some = [tracks[index] for index in np.flatnonzero(batches == batch)]
        if len(objects := Objects(graph.model_copy(update={"objects": some}))):
            yield from _of_objects(objects, graph)


def _of_objects(objects: Objects, graph: SceneGraph) -> Iterator[VisitRow]:
    speeds = OBJECT_MEASURES["km/h"](objects) if graph.video.ground else None
    for zone, polygon in graph.zones.items():
        for visit in find_visits(objects, polygon):
            ends = np.array([visit.start, visit.end - 1])
            (first, _), (_, end) = objects.frame_ranges(ends, ends + 1)
            seconds = objects.clock.times[first], objects.clock.ends[end - 1]
            track = objects.tracks[objects.row[visit.start]]
            speed = None if speeds is None else round(speeds[visit.start : visit.end].mean(), 1)
            about = (visit.entered, visit.left, visit.direction, speed and float(speed))
            yield VisitRow._make(
                (zone, track.id, track.label, *np.round(seconds, 2).tolist(), *about)
            )
