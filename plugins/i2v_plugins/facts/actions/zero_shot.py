"""Scores the vocabulary of actions by its captions alone."""

from collections.abc import Iterator
from dataclasses import dataclass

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
    RowViews,
    Views,
    logit,
    sigmoid,
    softmax,
)

LEAST_REST = 0.02


class Tuning(Options):
    """The defaults come from `benchmarks/fit_actions.py`."""

    smoothing_s: float = 1.0  # More calms a flickering action, and blurs where it starts.
    own_mean: float = 0.3  # The share of the object's whole time in view.
    context: float = 0.2  # The share of the whole picture, which tells badminton from squash.
    change: float = 0.7  # The share of its gain that counts toward a family of brief actions.
    sharpness: float = 2.0  # How much more the gains count among its members.
    # From the logit of an action's share to that of its being right: a slope and an offset.
    calibration: tuple[float, float] = (0.92, 0.35)


@dataclass
class _Repertoire:
    """The actions of one label."""

    captions: list[str]
    actions: list[Action]
    members: Array  # (captions, actions): which captions count toward each action.
    idle: Array  # Which captions say that nothing happens.
    brief: list[tuple[Array, Array]]  # For each such family: its captions, and which are members'.

    @classmethod
    def of(cls, lexicon: Lexicon, label: str) -> "_Repertoire":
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


def _context(objects: Objects, seen: RowViews, scenes: list[RowViews]) -> Array:
    """For each of its views, the nearest in time of the whole picture, in the same shot."""
    first_step, start = objects.steps[seen.row, 0], objects.starts[seen.row]
    for scene in scenes:
        if (
            objects.frames[scene.row, 0]
            <= objects.frames[seen.row, 0]
            < objects.frames[scene.row, 1]
        ):
            steps = scene.positions - objects.starts[scene.row] + objects.steps[scene.row, 0]
            nearest = np.interp(seen.positions - start + first_step, steps, np.arange(len(steps)))
            return scene.views[nearest.round().astype(int)]
    return seen.views


def recognise(
    objects: Objects, views: Views, lexicon: Lexicon, tuning: Tuning
) -> Iterator[Performance]:
    repertoires = {label: _Repertoire.of(lexicon, label) for label in set(objects.kinds)}
    rows = list(views.of(objects))
    scenes = [seen for seen in rows if objects.kinds[seen.row] == SCENE]
    slope, offset = tuning.calibration
    for seen in rows:
        if not (repertoire := repertoires[objects.kinds[seen.row]]).actions:
            continue
        own, reach = views.vectors(seen.views), tuning.smoothing_s / objects.clock.step_s
        vectors = (1 - tuning.own_mean) * smoothed(own, seen.positions, reach)
        vectors += tuning.own_mean * smoothed(own, seen.positions, 6 * reach)
        vectors += tuning.context * (views.vectors(_context(objects, seen, scenes)) - vectors)
        shares = softmax(views.logits(vectors, repertoire.captions))
        for family, named in repertoire.brief if objects.kinds[seen.row] != SCENE else ():
            logits = views.logits(own, repertoire.captions)
            shares[:, family] = _by_change(logits, family, named, repertoire.idle, tuning)
        chances = sigmoid(slope * logit(shares @ repertoire.members) + offset)
        for column in np.flatnonzero(chances.max(axis=0) > FAINT):
            yield Performance(repertoire.actions[column], seen, chances[:, column])
