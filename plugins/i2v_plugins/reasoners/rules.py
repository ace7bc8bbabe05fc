"""The rule matcher as a reasoner."""

from collections.abc import Iterator, Sequence

from i2vcli.backends import FactStore, Goal, Matches, Reasoner


class RuleReasoner(Reasoner):
    """Matches each rule's steps against the facts over time."""

    def reason(self, facts: FactStore, goals: Sequence[Goal]) -> Iterator[tuple[Goal, Matches]]:
        return ((goal, matches) for goal in goals for matches in goal.match_rule())
