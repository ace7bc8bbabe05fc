"""Relations for a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.backends import Exporter, Row, SceneGraph, csv_text


class CsvExporter(Exporter):
    """A row for each relation. Text that starts like a formula gets a ' before it."""

    suffix = ".csv"
    holds_many = True

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> str:
        rows: list[Row] = []
        for name, graph in graphs.items():
            labels = graph.labels_by_id()
            rows += (Row.of(name, relation, labels) for relation in graph.events)
        return csv_text(Row._fields, rows)
