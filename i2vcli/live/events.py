"""Tells when relations start and end, from one provisional graph after another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from i2vcli.graph.model import Relation, SceneGraph, Track

SETTLED_S = 1.5  # A relation that has not held for this long has ended.
CONFIRMED_S = 0.4  # A new one must be found again so much later. Zones' events cannot wait.
SAME_WITHIN_S = 1.0
MAX_LATE_S = 15.0  # An older one that only now turns up is in the stored graph, but is no news.


@dataclass(eq=False)
class LiveRelation:
    """A relation, with its times in the watcher's seconds."""

    relation: Relation
    tracks: dict[int, Track]  # Of the graph that it was last in.
    start_s: float
    end_s: float
    found_s: float
    has_started: bool = False
    has_ended: bool = False


Change = tuple[str, LiveRelation]  # "start" or "end".


def _key(relation: Relation, merged: Mapping[int, int]) -> object:
    """A pair that passes may be said either way round from one graph to the next."""
    ids = (merged.get(id, id) for id in relation.parties)
    return frozenset(ids), relation.predicate, relation.zone, relation.direction


class EventLog:
    def __init__(self, remembered_s: float) -> None:
        self.remembered_s, self.known = remembered_s, list[LiveRelation]()

    def update(
        self, graph: SceneGraph, offset_s: float, now_s: float, merged: Mapping[int, int]
    ) -> Iterator[Change]:
        tracks, seen = graph.tracks_by_id(), list[LiveRelation]()
        by_key: dict[object, list[LiveRelation]] = {}
        for old in self.known:
            by_key.setdefault(_key(old.relation, merged), []).append(old)
        for new in graph.relations:
            start_s, end_s = (offset_s + seconds for seconds in new.seconds)
            own = {id: tracks[id] for id in new.parties}
            same = [
                old
                for old in by_key.get(_key(new, merged), ())
                if start_s < old.end_s + SAME_WITHIN_S and old.start_s < end_s + SAME_WITHIN_S
            ]
            if not same and end_s > now_s - MAX_LATE_S:
                self.known.append(found := LiveRelation(new, own, start_s, end_s, now_s))
                same = [found]
            for old in same[-1:]:
                if old.has_ended and end_s > now_s - CONFIRMED_S:  # It goes on after all.
                    self.known.append(old := LiveRelation(new, own, old.end_s, end_s, now_s))
                if not old.has_started or new.subject == old.relation.subject:
                    old.relation, old.tracks = new, own
                old.end_s = max(old.end_s, end_s)
                seen.append(old)
        for one in seen:
            if not one.has_started and (one.relation.zone or now_s - one.found_s >= CONFIRMED_S):
                one.has_started = True
                yield "start", one
        yield from self.end(now_s - SETTLED_S)
        kept, since_s = set(map(id, seen)), now_s - self.remembered_s
        self.known = [
            o for o in self.known if (o.has_started or id(o) in kept) and o.end_s > since_s
        ]

    def end(self, before_s: float) -> Iterator[Change]:
        for one in self.known:
            if one.has_started and not one.has_ended and one.end_s < before_s:
                one.has_ended = True
                yield "end", one

    def finish(self) -> Iterator[Change]:
        """No later graph will confirm the last finds, so they count as they are."""
        for one in self.known:
            if not one.has_started:
                one.has_started = True
                yield "start", one
        yield from self.end(float("inf"))
