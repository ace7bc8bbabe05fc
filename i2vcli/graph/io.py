"""Scene graphs as JSON files."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from i2vcli.documents import faults_of
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import read_json, write_text
from i2vcli.graph.model import SceneGraph


def is_graph(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == "i2v-scene-graph"


def invalid(path: Path, error: ValidationError) -> I2VError:
    """The first fault of a data file, with the keys that lead to it."""
    place, message = next(faults_of(error))
    return I2VError(f"{path}: at {'/'.join(map(str, place)) or 'the top'}: {message}")


def parse_graph(data: Any, path: Path) -> SceneGraph:
    if not is_graph(data):
        raise I2VError(f"{path}: not an i2v scene graph. Make one with `i2v infer`.")
    if data.get("version") != 1:
        raise I2VError(f"{path}: graph version {data.get('version')} is unknown. Upgrade i2v.")
    try:
        graph = SceneGraph.model_validate(data)
    except ValidationError as error:
        raise invalid(path, error) from error
    graph.video.path = video_path(graph.video.path, path)
    return graph


def video_path(stored: str | None, graph_file: Path) -> str | None:
    return stored and os.path.normpath(graph_file.parent.resolve() / stored)


def read_graph(path: str | Path) -> SceneGraph:
    return parse_graph(read_json(Path(path)), Path(path))


def graph_json(graph: SceneGraph, folder: Path) -> str:
    """The text of a graph file that will lie in `folder`."""
    video = graph.video
    if video.path:
        path = Path(video.path).absolute()
        if path.drive == folder.absolute().drive:
            path = Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve()))
        video = video.model_copy(update={"path": path.as_posix()})
    return graph.model_copy(update={"video": video}).model_dump_json() + "\n"


def write_graph(graph: SceneGraph, path: str | Path) -> None:
    write_text(Path(path), graph_json(graph, Path(path).parent))


def graph_name(path: Path) -> str:
    """`street` for street.mp4, street.graph.json and street.relinked.graph.json."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow links
    name = path.name if path.is_dir() else path.stem
    return name.removesuffix(".graph").removesuffix(".relinked")


def graph_names(paths: Sequence[Path]) -> dict[str, Path]:
    """Files with one name get their folders and suffixes into it."""
    names = list(map(graph_name, paths))
    counts = Counter(name.casefold() for name in names)
    clashing = {
        n: paths[n].absolute() for n, name in enumerate(names) if counts[name.casefold()] > 1
    }
    shared = os.path.commonpath([path.parent for path in clashing.values()] or [Path()])
    for index, path in clashing.items():
        parts = (part for part in path.relative_to(shared).parts if part != "..")
        names[index] = "_".join(parts).removesuffix(".graph.json")
    if len({name.casefold() for name in names}) < len(names):
        raise UsageError("two inputs would get one name. Rename one of them.")
    return dict(zip(names, paths, strict=True))
