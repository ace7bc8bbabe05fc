"""The rule matcher as a reasoner."""

from collections.abc import Iterator, Sequence

from i2vcli.backends import Optionless
from i2vcli.rcb.base import Entry
from i2vcli.rcb.matching import Matcher, Matches


class RuleReasoner(Optionless):
    """Matches each rule's steps against the facts over time."""

    def reason(self, matcher: Matcher, wanted: Sequence[Entry]) -> Iterator[Matches]:
        for entry in wanted:
            for zone in matcher.base.zones_of(entry):
                if matches := matcher.match(entry, zone):
                    yield matches
