"""Videos, objects, relations and visits as tables of one database."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from i2vcli.backends import Exporter, Row, SceneGraph, VisitRow, visit_rows

TABLES = {
    "videos": ("video", "began", "width", "height", "fps", "start_s", "end_s"),
    "objects": ("video", "id", "label", "score", "start_s", "end_s", "attributes"),
    "relations": Row._fields,
    "visits": ("video", *VisitRow._fields),
}


class SqliteExporter(Exporter):
    """An SQLite database with the tables videos, objects, relations and visits."""

    suffix = ".sqlite"
    holds_many = True

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> bytes:
        with closing(sqlite3.connect(":memory:")) as database:
            for table, columns in TABLES.items():
                database.execute(f"create table {table} ({', '.join(columns)})")
            for name, graph in graphs.items():
                for table, rows in _rows(name, graph).items():
                    marks = ", ".join("?" * len(TABLES[table]))
                    database.executemany(f"insert into {table} values ({marks})", rows)
            database.commit()
            return database.serialize()


def _rows(name: str, graph: SceneGraph) -> dict[str, Iterable[Sequence[object]]]:
    video, labels = graph.video, graph.labels_by_id()
    whole, *spans = video.seconds([video.analysed, *(t.frames for t in graph.objects)]).tolist()
    began = video.began and video.began.isoformat()
    return {
        "videos": [(name, began, video.width, video.height, video.fps, *whole)],
        "objects": [
            (name, track.id, track.label, track.score, *span, json.dumps(track.attributes))
            for track, span in zip(graph.objects, spans, strict=True)
        ],
        "relations": (Row.of(name, relation, labels) for relation in graph.events),
        "visits": ((name, *visit) for visit in visit_rows(graph)),
    }
