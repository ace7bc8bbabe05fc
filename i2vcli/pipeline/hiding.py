"""Sets aside the relations that another one says better."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from i2vcli.graph.model import Relation
from i2vcli.rcb.base import CompiledRule, RuleBase

# A relation repeats others that cover this share of its time.
REPEAT_SHARE = 0.5
SURE_ACTION, GUESS = 0.7, 0.45  # A guess hides nothing.
CLOSE, MOST_CLOSE = ("stand with", "next to"), 7


def _about(relation: Relation) -> frozenset[int]:
    return frozenset(id for id in (relation.subject, relation.object) if id is not None)


def split_implied(
    relations: Sequence[Relation], rules: Sequence[CompiledRule], base: RuleBase
) -> tuple[list[Relation], list[Relation]]:
    """Those to show, and the others.

    A pair's relation and an action of one of them can hide each other.
    """
    hiders: dict[object, list[Relation]] = defaultdict(list)
    for relation, entry in zip(relations, rules, strict=True):
        if entry.action and relation.score < GUESS:
            continue
        both = _about(relation)
        alone = [frozenset([id]) for id in (both if relation.symmetric else [relation.subject])]
        for predicate in set(map(base.predicate, entry.rule.hides)):
            for whom in {both, *alone}:
                if (predicate, whom) != (relation.predicate, both):
                    hiders[whom, predicate, relation.zone].append(relation)
    shown, implied = list[Relation](), list[Relation]()
    for relation in relations:
        (start, end), covered = relation.frames, 0
        reached = start
        about = [_about(relation)]
        about += [frozenset([id]) for id in about[0] if relation.object is not None]
        rivals = [
            rival
            for whom in about
            for rival in hiders.get((whom, relation.predicate, relation.zone), ())
            if whom == about[0] or rival.object is None
        ]
        for first, last in sorted(rival.frames for rival in rivals):
            covered += max(min(last, end) - max(first, reached), 0)
            reached = max(reached, last)
        (implied if covered >= REPEAT_SHARE * (end - start) else shown).append(relation)
    guesses = {
        id(relation) for relation, entry in zip(relations, rules, strict=True) if entry.action
    }
    actions = [relation for relation in shown if id(relation) in guesses]
    crowd = list(_of_a_crowd(shown))
    left_out = set(map(id, [*_outdone(actions), *crowd]))
    return [relation for relation in shown if id(relation) not in left_out], implied + crowd


def _of_a_crowd(relations: Sequence[Relation]) -> Iterator[Relation]:
    """Where many stand close together, that says little of any two who do nothing else."""
    close = [one for one in relations if one.predicate in CLOSE]
    busy = {_about(one) for one in relations if one.predicate not in CLOSE}
    starts, ends = np.sort(np.reshape([one.frames for one in close], (-1, 2)), axis=0).T
    for one in close:
        middle = sum(one.frames) // 2
        at_once = np.searchsorted(starts, middle, "right") - np.searchsorted(ends, middle, "right")
        if at_once > MOST_CLOSE and _about(one) not in busy:
            yield one


def _outdone(actions: Sequence[Relation]) -> Iterator[Relation]:
    """An unsure action is worth saying only while no surer one is known."""
    starts, ends, scores = np.reshape([(*one.frames, one.score) for one in actions], (-1, 3)).T
    for one in actions:
        if one.score < SURE_ACTION:
            shared = np.minimum(ends, one.frames[1]) - np.maximum(starts, one.frames[0])
            if ((shared > 0) & (scores > one.score)).any():
                yield one
