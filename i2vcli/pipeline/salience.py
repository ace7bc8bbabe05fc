"""Sets aside what is true but not worth saying, and leaves out what is unsure and outdone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from i2vcli.boxes import Array
from i2vcli.facts.objects import Objects
from i2vcli.facts.timelines import means
from i2vcli.graph.account import COMMONPLACE
from i2vcli.graph.model import SCENE, Relation
from i2vcli.pipeline.hiding import GUESS, SURE_ACTION, families_of
from i2vcli.rcb.base import CompiledRule

UNSURE, UNSURE_REACH_S = 0.55, 10.0  # Below this score, a surer action so near in time outdoes one.
# Where the background slides this fast, in sizes a second, boxes must be this sure.
SHAKY, SURE_IF_SHAKY = 0.15, 0.6
SURE_BESIDE_ACTION = 0.8  # The same, to be shown where pixels have something to say.
# The most of each that can hold at once and still single a pair out.
MOST_AT_ONCE = {"stand with": 5, "next to": 2}
# An action is a shot's main event if it is this sure, for this share of the shot.
MAIN_SCORE, MAIN_SHARE = 0.5, 0.4
MAIN_MARGIN = 0.2  # It does not set aside a relation that is so much surer.
FAR_BEHIND = 0.25  # Of the size of the largest of its kind.
BYSTANDER = 0.75  # Of the size of the main event's largest actor.


def split_salient(
    relations: Sequence[Relation], rules: Sequence[CompiledRule], objects: Objects
) -> tuple[list[Relation], list[Relation]]:
    """Those to show, and those to set aside. A user's own rules are always shown."""
    of_rule = list(zip(relations, rules, strict=True))
    actions = [(one, entry) for one, entry in of_rule if entry.action]
    by_boxes = [one for one, e in of_rule if e.shipped and not (e.action or e.zoned)]
    shaken, fps = _shaken(objects), objects.video.fps
    shaky = (one for one in by_boxes if one.score < SURE_IF_SHAKY and one.parties & shaken)
    unsure = set(map(id, [*_outdone(actions, fps), *shaky]))
    kept = [one for one in relations if id(one) not in unsure]
    events = [one for one, _ in actions if id(one) not in unsure]
    plain = [one for one in by_boxes if id(one) not in unsure and one.predicate in COMMONPLACE]
    doubtful = (one for one in plain if one.score < SURE_BESIDE_ACTION and one.parties & shaken)
    dull = (
        _mere_closeness(plain, kept),
        _far_behind(plain, objects),
        _near_any(doubtful, events, fps),
        _beside_main_event(plain, events, objects),
    )
    aside = set(map(id, chain(*dull)))
    return [one for one in kept if id(one) not in aside], [one for one in kept if id(one) in aside]


def _outdone(actions: Sequence[tuple[Relation, CompiledRule]], fps: float) -> Iterator[Relation]:
    """An unsure action is worth saying only while no surer one is known, but for its family.

    A punch can be part of a fight, so only another brief action outdoes a brief one.
    """
    starts, ends, scores = np.reshape([(*one.frames, one.score) for one, _ in actions], (-1, 3)).T
    names = np.array([entry.action.name for _, entry in actions if entry.action])
    are_brief = np.array([entry.action.is_brief for _, entry in actions if entry.action], bool)
    for (one, entry), is_brief in zip(actions, are_brief, strict=True):
        if one.score < SURE_ACTION:
            shared = np.minimum(ends, one.frames[1]) - np.maximum(starts, one.frames[0])
            is_near = shared > -UNSURE_REACH_S * fps * (one.score < UNSURE)
            is_family = np.isin(names, list(families_of(entry))) & (one.score >= GUESS)
            if (is_near & (scores > one.score) & ~is_family & (are_brief | ~is_brief)).any():
                yield one


def _shaken(objects: Objects) -> set[int]:
    """What is left of the camera's motion in a box passes for a step, a turn or a jump."""
    sweeps = means(objects.sweep, objects.starts, objects.ends)
    return {t.id for t, sweep in zip(objects.tracks, sweeps, strict=True) if sweep > SHAKY}


def _near_any(
    plain: Iterable[Relation], actions: Sequence[Relation], fps: float
) -> Iterator[Relation]:
    spans = np.reshape([one.frames for one in actions if one.score >= MAIN_SCORE], (-1, 2))
    starts, ends = (spans + UNSURE_REACH_S * fps * np.array([-1, 1])).T
    return (one for one in plain if ((starts < one.frames[1]) & (ends > one.frames[0])).any())


def _middles(relations: Sequence[Relation]) -> Array:
    return np.array([sum(one.frames) // 2 for one in relations], int)


def _count_at(relations: Sequence[Relation], frames: Array) -> Array:
    starts, ends = np.sort(np.reshape([one.frames for one in relations], (-1, 2)), axis=0).T
    return np.searchsorted(starts, frames, "right") - np.searchsorted(ends, frames, "right")


def _mere_closeness(plain: Sequence[Relation], every: Sequence[Relation]) -> Iterator[Relation]:
    """It says little in a crowd. `next to` is also the last thing to say of anyone."""
    close = [one for one in plain if one.predicate in MOST_AT_ONCE]
    busy, doings = set[frozenset[int]](), defaultdict[int, list[Relation]](list)
    for one in (one for one in every if one.predicate not in MOST_AT_ONCE):
        busy.add(one.parties)
        doings[one.subject] += [one] if COMMONPLACE.get(one.predicate, 1) > 0.5 else []
    middles = _middles(close)
    for one, middle, at_once in zip(close, middles, _count_at(close, middles), strict=True):
        is_crowd = at_once > MOST_AT_ONCE[one.predicate] and one.parties not in busy
        says_more = one.predicate == "next to" and _count_at(doings[one.subject], middle)
        if is_crowd or says_more:
            yield one


def _far_behind(plain: Sequence[Relation], objects: Objects) -> Iterator[Relation]:
    ids = np.array([track.id for track in objects.tracks])
    for one, middle in zip(plain, _middles(plain), strict=True):
        rows = np.flatnonzero((ids == one.subject) & (objects.frames[:, 0] <= middle))[-1:]
        if objects.prominence(objects.positions_at(rows, middle[None])[0]) < FAR_BEHIND:
            yield one


def _beside_main_event(
    plain: Sequence[Relation], actions: Sequence[Relation], objects: Objects
) -> Iterator[Relation]:
    """While a match is played, nobody asks who walks behind it, or which player nears which."""
    video, sizes = objects.video, dict[int, float]()
    for track, start, end in zip(objects.tracks, objects.starts, objects.ends, strict=True):
        size = np.inf if track.label == SCENE else np.median(objects.size[start:end])
        sizes[track.id] = max(sizes.get(track.id, 0), float(size))
    sure = [one for one in actions if one.score >= MAIN_SCORE and one.predicate not in COMMONPLACE]
    edges = np.unique(np.clip([*video.analysed, *video.cuts], *video.analysed))
    by_shot: dict[tuple[int, str], list[Relation]] = defaultdict(list)
    for one, shot in zip(sure, np.searchsorted(edges, _middles(sure), "right"), strict=True):
        by_shot[shot, one.predicate].append(one)
    actors: dict[int, set[int]] = defaultdict(set)
    surest: dict[int, float] = defaultdict(float)
    for (shot, _), same in by_shot.items():
        if (_count_at(same, np.arange(*edges[shot - 1 : shot + 1])) > 0).mean() >= MAIN_SHARE:
            actors[shot].update(one.subject for one in same)
            surest[shot] = max(surest[shot], *(one.score for one in same))
    for one, shot in zip(plain, np.searchsorted(edges, _middles(plain), "right"), strict=True):
        if not (cast := actors.get(shot)) or one.score > surest[shot] + MAIN_MARGIN:
            continue
        if one.parties & cast or COMMONPLACE[one.predicate] < COMMONPLACE["walk"]:
            is_aside = one.predicate != "hold"
        else:
            is_aside = sizes[one.subject] < BYSTANDER * max(sizes[id] for id in cast)
        if is_aside:
            yield one
