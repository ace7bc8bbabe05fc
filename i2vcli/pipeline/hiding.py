"""Sets aside the relations that another one says better."""

from collections import defaultdict
from collections.abc import Sequence

from i2vcli.graph.model import Relation
from i2vcli.graph.timing import covered_length
from i2vcli.rcb.base import CompiledRule, RuleBase

# A relation repeats others that cover this share of its time.
REPEAT_SHARE = 0.5
GUESS = 0.45  # A less sure action hides nothing.
SURE_ACTION = 0.7  # A less sure one leaves its family in view: surely cooks, and probably cuts.


def families_of(entry: CompiledRule) -> set[str]:
    """The plainer actions that its action is a kind of, if they have another verb."""
    lineage = entry.action.lineage() if entry.action else []
    return {one.name for one in lineage if one.verb.split()[0] != lineage[0].verb.split()[0]}


def split_implied(
    relations: Sequence[Relation], rules: Sequence[CompiledRule], base: RuleBase
) -> tuple[list[Relation], list[Relation]]:
    """Those to show, and the others.

    A pair's relation and an action of one of them can hide each other. If both would, the pair's
    is shown.
    """
    hiders: dict[object, list[Relation]] = defaultdict(list)
    for relation, entry in zip(relations, rules, strict=True):
        if entry.action and relation.score < GUESS:
            continue
        both = relation.parties
        alone = [frozenset([id]) for id in (both if relation.symmetric else [relation.subject])]
        spared = families_of(entry) if relation.score < SURE_ACTION else set()
        for predicate in set(map(base.predicate, entry.rule.hides)) - spared:
            for whom in {both, *alone}:
                if (predicate, whom) != (relation.predicate, both):
                    hiders[whom, predicate, relation.zone].append(relation)
    shown, implied = list[Relation](), list[Relation]()
    for relation, entry in zip(relations, rules, strict=True):
        start, end = relation.frames
        about = [relation.parties]
        about += [frozenset([id]) for id in about[0] if relation.object is not None]
        rivals = [
            rival
            for whom in about
            for rival in hiders.get((whom, relation.predicate, relation.zone), ())
            if whom == about[0]
            or (rival.object is None and rival.predicate not in entry.rule.hides)
        ]
        covered = covered_length((rival.frames for rival in rivals), start, end)
        (implied if covered >= REPEAT_SHARE * (end - start) else shown).append(relation)
    return shown, implied
