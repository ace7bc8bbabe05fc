"""Relations as flat rows, for tables and spreadsheets."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Event(Protocol):
    """A relation, from a whole graph or from its outline."""

    subject: int
    predicate: str
    object: int | None
    zone: str | None
    symmetric: bool
    frames: tuple[int, int]
    seconds: tuple[float, float]
    score: float


class Row(NamedTuple):
    video: str
    start_s: float
    end_s: float
    subject: str
    subject_id: int
    predicate: str
    object: str | None
    object_id: int | None
    zone: str | None
    score: float
    start_frame: int
    end_frame: int

    @classmethod
    def of(cls, video: str, relation: Event, labels: Mapping[int, str]) -> Row:
        who, whom = (
            (None if id is None else labels.get(id), id)
            for id in (relation.subject, relation.object)
        )
        about = (*who, relation.predicate, *whom, relation.zone)
        return cls._make((video, *relation.seconds, *about, relation.score, *relation.frames))

    def words(self) -> tuple[str, str, str]:
        whom = None if self.object_id is None else f"{self.object} {self.object_id}"
        place = " in ".join(filter(None, (whom, self.zone)))
        return f"{self.subject} {self.subject_id}", self.predicate, place


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    runs = isinstance(cell, str) and (cell.lstrip()[:1] in {*"=+-@"} or cell[:1] in {*"\t\r"})
    return f"'{cell}" if runs else cell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # Quoted, so `;` splits no cell.
    writer.writerows([header, *(map(_inert, row) for row in rows)])
    return text.getvalue()
