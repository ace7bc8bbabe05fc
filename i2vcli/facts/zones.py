"""Visits to a zone, from the path of each object's feet.

A box jitters, so an object changes sides only once it is clearly past the zone's edge. The change
is then dated back to the moment of crossing. Paths are followed as lines between steps, so a fast
object cannot jump over a thin zone.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from i2vcli.boxes import Array
from i2vcli.facts.objects import Objects
from i2vcli.graph.model import Relation

# In the object's sizes. More ignores more jitter, and more of the visits that only graze a zone.
MARGIN = 0.1
MAX_GRAZE_S = 3.0
SMOOTHING_REACH_S = 0.1
LONG = 3  # A zone that is this many times as long as it is wide.
_DEPTH_GRID = 64

Polygon = Sequence[tuple[float, float]]


@dataclass
class Visit:
    """The time steps [start, end) of one object in a zone. On a line, it only ever crosses."""

    start: int
    end: int
    entered: bool  # It was seen outside before, and did not just turn up within.
    left: bool
    direction: str | None  # If it left on another side than it came from: the way that it went.


_VISITS: WeakKeyDictionary[Objects, dict[object, list[Visit]]] = WeakKeyDictionary()


class Outline:
    """A zone in pixels. Points are complex numbers, x + iy."""

    def __init__(self, polygon: Polygon, width: float, height: float) -> None:
        corners = np.array(polygon)
        following = np.roll(corners, -1, axis=0)
        self.starts, self.ends = (side @ [width, 1j * height] for side in (corners, following))
        # Where the zone ends with the picture, nobody can be seen to cross.
        self.in_view = ~((corners == following) & np.isin(corners, (0, 1))).any(axis=1)

    def contains(self, points: Array) -> Array:
        inside = np.zeros(len(points), bool)
        for start, end in zip(self.starts, self.ends, strict=True):
            if rise := (end - start).imag:
                edge_x = start.real + (points.imag - start.imag) * (end - start).real / rise
                spans = (start.imag > points.imag) != (end.imag > points.imag)
                inside ^= spans & (points.real < edge_x)
        return inside

    def depth(self, points: Array) -> Array:
        """The distance from the edge: positive within the zone, and negative outside."""
        nearest = np.full(len(points), np.inf)
        for start, end in zip(self.starts[self.in_view], self.ends[self.in_view], strict=True):
            along = ((points - start) / (end - start or 1)).real.clip(0, 1)
            nearest = np.minimum(nearest, np.abs(points - start - along * (end - start)))
        return np.where(self.contains(points), nearest, -nearest)

    def direction(self, tail: complex, head: complex) -> str:
        """Of a way across. A line or a long zone has just two, however slanted the way is."""
        corners = np.c_[self.starts.real, self.starts.imag]
        lengths, axes = np.linalg.eigh(np.cov(corners.T))
        way, normal = head - tail, complex(*axes[:, 0])
        if lengths[1] > LONG**2 * lengths[0]:
            way = normal * (way * normal.conjugate()).real
        if abs(way.real) >= abs(way.imag):
            return "right" if way.real > 0 else "left"
        return "down" if way.imag > 0 else "up"

    def greatest_depth(self) -> float:
        shares = (np.arange(_DEPTH_GRID) + 0.5) / _DEPTH_GRID
        x, y = (axis.min() + np.ptp(axis) * shares for axis in (self.starts.real, self.starts.imag))
        return max(self.depth((x + 1j * y[:, None]).ravel()).max(), 0)

    def cuts(self, tails: Array, heads: Array) -> Array:
        """Whether the line from each tail to its head meets an edge."""

        def is_left(start: Array, end: Array, point: Array) -> Array:
            return ((point - start) * np.conj(end - start)).imag > 0

        meets = np.zeros(np.shape(tails), bool)
        for start, end in zip(self.starts, self.ends, strict=True):
            meets |= (is_left(start, end, tails) != is_left(start, end, heads)) & (
                is_left(tails, heads, start) != is_left(tails, heads, end)
            )
        return meets


def feet(objects: Objects) -> Array:
    """The middle of each box's bottom edge, kept just within the picture."""
    video = objects.video
    x, y = (objects.averaged(axis, SMOOTHING_REACH_S) for axis in (objects.x, objects.boxes[:, 3]))
    return x.clip(0.01, video.width - 0.01) + 1j * y.clip(0.01, video.height - 0.01)


def find_visits(objects: Objects, polygon: Polygon) -> list[Visit]:
    known, zone = _VISITS.setdefault(objects, {}), tuple(map(tuple, polygon))
    if zone not in known:
        known[zone] = list(_visits(objects, polygon))
    return known[zone]


def _visits(objects: Objects, polygon: Polygon) -> Iterator[Visit]:
    outline, points = Outline(polygon, objects.video.width, objects.video.height), feet(objects)
    is_area = len(set(polygon)) > 2
    depth, margin = outline.depth(points), MARGIN * objects.size
    outside, inside = depth < -margin, depth > np.minimum(margin, outline.greatest_depth() / 2)
    grazes = inside | (depth > margin / 4)
    # An object that is hidden for a while keeps its state, until the shot ends.
    shots = np.searchsorted(sorted(objects.video.cuts), objects.frames[:, 0], side="right")
    ids = [track.id for track in objects.tracks]
    opens = objects.starts[(np.diff(ids, prepend=np.inf) != 0) | (np.diff(shots, prepend=-1) != 0)]
    crosses_edge = outline.cuts(np.roll(points, 1), points)  # Since the time step before.
    crosses_edge[opens] = False
    for first, last in pairwise([*opens.tolist(), len(objects)]):
        clear = np.concatenate([[first - 1], first + np.flatnonzero(outside[first:last]), [last]])
        near = (np.diff(clear) > 1) | np.append(crosses_edge[clear[1:-1]], False)
        for before, after in zip(clear[:-1][near].tolist(), clear[1:][near].tolist(), strict=True):
            came, went = before >= first, after < last
            through = came and went and bool(outline.cuts(points[before], points[after]))
            way = outline.direction(points[before], points[after]) if through else None
            # A shallow visit counts too if it is brief: the object was passing, and not standing.
            brief = came and went and after - before <= objects.clock.steps(MAX_GRAZE_S)
            deep = before + 1 + np.flatnonzero((grazes if brief else inside)[before + 1 : after])
            edges = before + 1 + np.flatnonzero(crosses_edge[before + 1 : min(after + 1, last)])
            if len(deep):
                start = edges[edges <= deep[0]].max() if came else first
                end = edges[edges > deep[-1]].min() if went else last
                yield Visit(int(start), int(end), came, went, way)
            elif through and len(edges):
                yield Visit(int(edges[-1]) - 1, int(edges[-1]) + 1, is_area, is_area, way)


def name_directions(
    relations: Sequence[Relation], objects: Objects, zones: Mapping[str, Polygon]
) -> None:
    """Tells each `cross` which way it went."""
    crossings = [one for one in relations if one.predicate == "cross" and one.zone]
    for zone in {one.zone or "" for one in crossings}:
        ways = defaultdict(list)
        for visit in (visit for visit in find_visits(objects, zones[zone]) if visit.direction):
            frame = objects.frame_ranges(np.array([visit.end - 1]), np.array([visit.end]))[0, 1]
            ways[objects.tracks[objects.row[visit.end - 1]].id].append((frame, visit.direction))
        for one in (one for one in crossings if one.zone == zone and one.subject in ways):
            one.direction = min(ways[one.subject], key=lambda way: abs(way[0] - one.frames[1]))[1]
