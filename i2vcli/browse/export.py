"""Stored graphs in other formats."""

import logging
from collections.abc import Sequence
from pathlib import Path

from i2vcli import backends
from i2vcli.browse.query import graph_files
from i2vcli.files import check_outputs
from i2vcli.graph.io import read_graph
from i2vcli.pipeline.outputs import Outputs

log = logging.getLogger("i2v")


def export(
    graphs: Sequence[str | Path], format: str, output: str | Path | None = None
) -> list[Path]:
    """Returns the files that were written. `output` is a file, a folder, or "-" for stdout."""
    exporter: backends.Exporter = backends.create("exporters", format.strip().lower())
    files = graph_files(graphs)
    outputs = Outputs(exporter, output, many=len(graphs) > 1 or Path(graphs[0]).is_dir())
    written = list(dict.fromkeys(filter(None, map(outputs.path_for, files))))
    check_outputs(written, files.values())
    for name, file in files.items():
        graph = read_graph(file)
        if graph.video.path:
            check_outputs(
                [path] if (path := outputs.path_for(name)) else [], [Path(graph.video.path)]
            )
        if exporter.needs_all_relations and not graph.made_with.all_relations:
            log.warning(f"{file}: is a short graph. Benchmarks score `infer --all-relations`.")
        outputs.write(name, graph)
    outputs.close()
    return written
