"""Facts about a zone."""

from collections.abc import Mapping

import numpy as np

from i2vcli.backends import Array, FactInfo, FactProvider, Rows, find_visits

EVENT_REACH_S = 0.2  # An entry or an exit lasts this long each way.
MAX_CROSSING_S = 2.0  # Of a longer way through, the last stretch stands for the crossing.


class ZoneFacts(FactProvider):
    """`in zone`, and the brief `entering zone`, `leaving zone` and `crossing zone`."""

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        events = ("entering zone", "leaving zone", "crossing zone")
        return {"in zone": FactInfo(zoned=True, reserved=True)} | dict.fromkeys(
            events, FactInfo(zoned=True)
        )

    def provide(self, name: str, rows: Rows) -> Array:
        objects, scores = rows.objects, np.zeros(len(rows.objects), np.float32)
        reach = max(objects.clock.steps(EVENT_REACH_S), 1)

        def mark(start: int, end: int, moment: int) -> None:
            """Within the row of `moment`, so that an event is not told before and after a gap."""
            row = objects.row[moment]
            scores[max(start, objects.starts[row]) : min(end, objects.ends[row])] = 1

        for visit in find_visits(objects, rows.zone or []):
            start, end = visit.start, visit.end
            if name == "in zone" and len(rows.zone or ()) > 2:
                scores[start:end] = 1
            elif name == "entering zone" and visit.entered:
                mark(start - reach, start + reach, start)
            elif name == "leaving zone" and visit.left:
                mark(end - reach, end + reach, end - 1)
            elif name == "crossing zone" and visit.direction:
                longest = objects.clock.steps(MAX_CROSSING_S)
                mark(max(start - 1, end + 1 - longest), end + 1, end - 1)
        return scores
