"""Stored graphs in other formats."""

import logging
from collections.abc import Sequence
from pathlib import Path

from i2vcli import registry
from i2vcli.backends import Exporter
from i2vcli.browse.query import graph_files
from i2vcli.graph.io import read_graph
from i2vcli.graph.outline import read_outline
from i2vcli.ownership import OutputGuard
from i2vcli.pipeline.outputs import GRAPH_SUFFIX, Outputs, origin_of, recognise_graph

log = logging.getLogger("i2v")


def export(
    graphs: Sequence[str | Path],
    format: str,
    output: str | Path | None = None,
    *,
    force: bool = False,
) -> list[Path]:
    """Returns the files that were written. `output` is a file, a folder, or "-" for stdout."""
    exporter = registry.create(Exporter, format.strip().lower())
    arguments, files = list(map(Path, graphs)), graph_files(graphs)
    videos = {name: read_outline(file).video for name, file in files.items()}
    inputs = [*files.values(), *(Path(video.path) for video in videos.values() if video.path)]
    guard = OutputGuard(inputs, force=force, recognise=recognise_graph)
    many = len(arguments) > 1 or arguments[0].is_dir()
    outputs = Outputs(exporter, output, guard, arguments, many=many)
    for name, file in files.items():
        outputs.claim(name, origin_of(outputs.kind(name), videos[name], file))
    for name, file in files.items():
        graph = read_graph(file, with_embeddings=exporter.suffix == GRAPH_SUFFIX)
        if exporter.needs_all_relations and not graph.made_with.all_relations:
            log.warning(f"{file}: is a short graph. Benchmarks score `infer --all-relations`.")
        outputs.write(name, graph)
    outputs.close()
    return list(dict.fromkeys(filter(None, map(outputs.path_for, files))))
