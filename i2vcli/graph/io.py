"""Scene graphs as JSON files."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote_to_bytes

from pydantic import ValidationError

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import as_text, read_json, relative_path, write_bytes, write_text
from i2vcli.graph.embeddings import embeddings_file, read_embeddings
from i2vcli.graph.model import SceneGraph
from i2vcli.validation import Parsed, invalid


def is_graph(data: object) -> bool:
    return isinstance(data, dict) and data.get("format") == "i2v-scene-graph"


def parse_graph(data: Parsed, path: Path, *, with_embeddings: bool = True) -> SceneGraph:
    if not is_graph(data):
        raise I2VError(f"{path}: not an i2v scene graph. Make one with `i2v infer`.")
    if data.get("version") != 1:
        raise I2VError(f"{path}: graph version {data.get('version')} is unknown. Upgrade i2v.")
    try:
        graph = SceneGraph.model_validate(data)
    except ValidationError as error:
        raise invalid(path, error) from error
    graph.video.path = video_path(graph.video.path, path)
    if with_embeddings and (file := embeddings_file(path)).is_file():
        stored = read_embeddings(file)
        graph.embeddings = stored if stored.digest == graph.video.digest else None
    return graph


def video_path(stored: str | None, graph_file: Path) -> str | None:
    """Where a graph's video lies. Bytes of its name that are not UTF-8 are stored as %XX."""
    if not stored:
        return None
    folder = graph_file.parent.resolve()
    raw = re.sub("%[89A-F][0-9A-F]", lambda byte: os.fsdecode(unquote_to_bytes(byte[0])), stored)
    return os.path.normpath(folder / (raw if os.path.lexists(folder / raw) else stored))


def read_graph(path: str | Path, *, with_embeddings: bool = True) -> SceneGraph:
    return parse_graph(read_json(Path(path)), Path(path), with_embeddings=with_embeddings)


def graph_json(graph: SceneGraph, folder: Path) -> str:
    """The text of a graph file that will lie in `folder`."""
    video = graph.video
    if video.path:
        video = video.model_copy(update={"path": as_text(relative_path(Path(video.path), folder))})
    return graph.model_copy(update={"video": video}).model_dump_json() + "\n"


def write_graph(graph: SceneGraph, path: str | Path) -> None:
    if graph.embeddings:
        write_bytes(embeddings_file(Path(path)), graph.embeddings.to_bytes())
    write_text(Path(path), graph_json(graph, Path(path).parent))


def graph_name(path: Path) -> str:
    """`street` for street.mp4, street.graph.json and street.relinked.graph.json."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow links
    name = as_text(path.name if path.is_dir() else path.stem)
    return name.removesuffix(".graph").removesuffix(".relinked")


def graph_names(paths: Sequence[Path]) -> dict[str, Path]:
    """Files with one name get their folders and suffixes into it."""
    names = list(map(graph_name, paths))
    counts = Counter(name.casefold() for name in names)
    clashing = {
        n: paths[n].absolute().parts for n, name in enumerate(names) if counts[name.casefold()] > 1
    }
    # Part by part, since paths on two drives have no common path.
    folders = zip(*(parts[:-1] for parts in clashing.values()), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, folders)))
    for index, parts in clashing.items():
        own = (part.strip(":/\\") for part in parts[shared:] if part != "..")
        names[index] = as_text("_".join(own)).removesuffix(".graph.json")
    if len({name.casefold() for name in names}) < len(names):
        raise UsageError("two inputs would get one name. Rename one of them.")
    return dict(zip(names, paths, strict=True))
