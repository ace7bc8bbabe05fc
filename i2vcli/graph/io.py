"""Scene graphs as JSON files."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote_to_bytes

import msgspec
from pydantic import ValidationError

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import MAX_TEXT_BYTES, as_text, read_json, relative_path, write_bytes
from i2vcli.graph.embeddings import embeddings_file, read_embeddings
from i2vcli.graph.model import Relation, SceneGraph, Track
from i2vcli.validation import Parsed, invalid

_HEAD = b'{"format":"i2v-scene-graph","version":1,'
_LISTS: dict[str, type[Track | Relation]] = {
    "objects": Track,
    "relations": Relation,
    "implied": Relation,
}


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
    return _settled(graph, path, with_embeddings)


def _settled(graph: SceneGraph, path: Path, with_embeddings: bool) -> SceneGraph:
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


def own_bytes(path: Path) -> bytes | None:
    """The file's content, if it starts as i2v writes a graph."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES:
            with path.open("rb") as file:
                is_own = file.read(len(_HEAD)) == _HEAD
            return path.read_bytes() if is_own else None
    return None


def _part_by_part(content: bytes) -> SceneGraph:
    """As Python's lists, the boxes of a whole day would take gigabytes."""
    data: dict[str, object] = {}
    for key, raw in msgspec.json.decode(content, type=dict[str, msgspec.Raw]).items():
        if part := _LISTS.get(key):
            items = msgspec.json.decode(raw, type=list[msgspec.Raw])
            data[key] = [part.model_validate(msgspec.json.decode(item)) for item in items]
        else:
            data[key] = msgspec.json.decode(raw)
    return SceneGraph.model_validate(data)


def read_own_graph(path: Path, *, with_embeddings: bool = True) -> SceneGraph | None:
    """None for any other file, and for a damaged one, whose fault `parse_graph` names."""
    try:
        graph = _part_by_part(own_bytes(path) or b"")
    except msgspec.MsgspecError, ValueError, RecursionError:
        return None
    return _settled(graph, path, with_embeddings)


def read_graph(path: str | Path, *, with_embeddings: bool = True) -> SceneGraph:
    file = Path(path)
    own = read_own_graph(file, with_embeddings=with_embeddings)
    return own or parse_graph(read_json(file), file, with_embeddings=with_embeddings)


def graph_json(graph: SceneGraph, folder: Path) -> Iterator[str]:
    """The text of a graph file that will lie in `folder`, piece by piece."""
    video = graph.video
    if video.path:
        video = video.model_copy(update={"path": as_text(relative_path(Path(video.path), folder))})
    yield graph.model_copy(update={"video": video}).model_dump_json(exclude=set(_LISTS))[:-1]
    for key in _LISTS:
        if (parts := getattr(graph, key)) or key != "implied":
            yield f',"{key}":['
            yield from (("," if n else "") + part.model_dump_json() for n, part in enumerate(parts))
            yield "]"
    yield "}\n"


def write_graph(graph: SceneGraph, path: str | Path) -> None:
    if graph.embeddings:
        write_bytes(embeddings_file(Path(path)), graph.embeddings.to_bytes())
    write_bytes(Path(path), graph_json(graph, Path(path).parent))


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
