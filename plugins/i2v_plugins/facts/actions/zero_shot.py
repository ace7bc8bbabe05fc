"""Scores the vocabulary of actions by its captions alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from i2v_plugins.facts.actions.performance import FAINT, Performance
from i2v_plugins.facts.timing import smoothed
from i2vcli.backends import (
    NOTHING,
    SCENE,
    Action,
    Array,
    Lexicon,
    Objects,
    Options,
    Views,
    areas,
    logit,
    sigmoid,
    softmax,
)

LEAST_REST = 0.02
FOREGROUND = (0.3, 0.6)  # Of prominence. The shot is not about those who are far behind.
SURROUNDINGS_S, WHETHER_CONTEXT = 4.0, 0.2
PLAIN_POWER = 4  # A view that fits just one caption needs no help from the shot.


class Tuning(Options):
    """The defaults come from `benchmarks/fit_actions.py`."""

    smoothing_s: float = 1.0  # More calms a flickering action, and blurs where it starts.
    context: float = 3.0  # The shot counts as so many own views. It tells badminton from squash.
    change: float = 0.7  # The share of its gain that counts toward a family of brief actions.
    sharpness: float = 2.0  # How much more the gains count among its members.
    # From the logit of an action's share to that of its being right: a slope and an offset.
    calibration: tuple[float, float] = (0.86, 0.46)


@dataclass
class _Repertoire:
    """The actions of one label."""

    captions: list[str]
    actions: list[Action]
    members: Array  # (captions, actions): which captions count toward each action.
    idle: Array  # Which captions say that nothing happens.
    brief: list[tuple[Array, Array]]  # For each such family: its captions, and which are members'.

    @classmethod
    @lru_cache(64)  # `watch` asks every second.
    def of(cls, lexicon: Lexicon, label: str) -> _Repertoire:
        captions = lexicon.captions(label)
        named = {one.name: one for one in lexicon.actions_of(label) if one.verb != NOTHING}
        columns = {name: column for column, name in enumerate(named)}
        members = np.zeros((len(captions), len(named)), np.float32)
        for row, (_, action) in enumerate(captions):
            members[row, [columns[a.name] for a in action.lineage() if a.name in columns]] = 1
        brief = [
            (family, np.array([captions[row][1] is not action for row in family]))
            for name, action in named.items()
            if action.brief and len(family := np.flatnonzero(members[:, columns[name]]))
        ]
        return cls(
            [text for text, _ in captions],
            list(named.values()),
            members,
            members.sum(axis=1) == 0,
            brief,
        )


def _by_change(logits: Array, family: Array, named: Array, idle: Array, tuning: Tuning) -> Array:
    """The shares (views, captions) of a family of brief actions, from its views one by one.

    Two people in a yard fit "pushing" best whatever they do, but a handshake still adds most to
    "shaking hands". So each caption's gain counts, over the views in which little happens.
    """
    logits = logits - logits.mean(axis=1, keepdims=True)
    rest = (1 - softmax(logits)[:, family].sum(axis=1)) ** 2
    gains = logits - rest @ logits / (rest.sum() + LEAST_REST)
    # "Two people walking" gains too when a second one comes near. Without rest, nothing can gain.
    logits[:, family] += tuning.change * gains[:, family] * rest.max()
    logits[:, idle] += tuning.change * gains[:, idle].clip(0) * rest.max()
    total = softmax(logits)[:, family].sum(axis=1, keepdims=True)
    return total * softmax(np.where(named, tuning.sharpness * gains[:, family], -1e4))


def _surroundings(views: Views) -> Array:
    """For each view, the mean of its shot's views at about that time. Wide ones count for more."""
    table, video = np.array(views.regions, int).reshape(-1, 5), views.video
    order = np.argsort(table[:, 0], kind="stable")
    frames, widths = table[order, 0], areas(table[order, 1:])[:, None] ** 0.5
    reach = SURROUNDINGS_S * video.fps
    apart = frames + 100 * reach * np.searchsorted(video.cuts, frames, "right")
    sums = smoothed(
        np.hstack([views.vectors(order) * widths, widths], dtype=np.float32), apart, reach
    )
    return (sums[:, :-1] / sums[:, -1:])[np.argsort(order)]


def _shares(alone: Array, around: Array, idle: Array, tuning: Tuning) -> Array:
    """Its own views tell whether it acts, or a spectator would play too. The shot tells how."""
    whether = softmax(alone + WHETHER_CONTEXT * (around - alone))[:, ~idle].sum(axis=1)
    doubt = 1 - softmax(alone).max(axis=1, keepdims=True) ** PLAIN_POWER
    context = doubt * tuning.context / (tuning.context + len(alone))
    return whether[:, None] * softmax(np.where(idle, -1e4, alone + context * (around - alone)))


def recognise(
    objects: Objects, views: Views, lexicon: Lexicon, tuning: Tuning
) -> Iterator[Performance]:
    if not (rows := list(views.of(objects))):
        return
    surroundings, (slope, offset) = _surroundings(views), tuning.calibration
    for seen in rows:
        if not (repertoire := _Repertoire.of(lexicon, objects.kinds[seen.row])).actions:
            continue
        own, reach = views.vectors(seen.views), tuning.smoothing_s / objects.clock.step_s
        vectors = smoothed(own, seen.positions, reach)
        alone, around = (
            views.logits(seen_as, repertoire.captions)
            for seen_as in (vectors, surroundings[seen.views])
        )
        in_front = np.interp(list(map(objects.prominence, seen.positions)), FOREGROUND, [0, 1])
        around = alone + in_front[:, None] * (around - alone)
        shares = _shares(alone, around, repertoire.idle, tuning)
        for family, named in repertoire.brief if objects.kinds[seen.row] != SCENE else ():
            logits = views.logits(own, repertoire.captions)
            shares[:, family] = _by_change(logits, family, named, repertoire.idle, tuning)
        chances = sigmoid(slope * logit(shares @ repertoire.members) + offset)
        for column in np.flatnonzero(chances.max(axis=0) > FAINT):
            yield Performance(repertoire.actions[column], seen, chances[:, column])
