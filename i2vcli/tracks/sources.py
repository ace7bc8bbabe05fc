"""A file or folder of tracks, as scene graphs by the name of their video."""

from collections.abc import Mapping
from pathlib import Path

from i2vcli.errors import I2VError
from i2vcli.files import files_in, read_json, read_xml
from i2vcli.graph.io import graph_name, is_graph, parse_graph, read_own_graph
from i2vcli.graph.model import SceneGraph
from i2vcli.tracks import cvat, vidvrd
from i2vcli.tracks.mot import read_mot
from i2vcli.validation import Parsed, understood

MOT_SUFFIXES = (".txt", ".csv", ".tsv")


def is_mot(file: Path) -> bool:
    return file.suffix.lower() not in (".json", ".xml")


def track_files(path: Path) -> list[Path]:
    """In a folder: the JSON files; or else each sequence's gt.txt; or else the text files."""
    if not path.is_dir():
        return [path]
    texts = [file for file in files_in(path, MOT_SUFFIXES, deep=True) if file.name != "labels.txt"]
    found = files_in(path, (".json",), deep=True) or [f for f in texts if f.stem == "gt"] or texts
    if not found:
        raise I2VError(f"{path}: holds no .json or MOT .txt files. Check the folder.")
    return found


def sequence_name(path: Path) -> str:
    """MOT keeps a sequence's name in its folder: NAME/gt/gt.txt."""
    names = [graph_name(path), *(folder.name for folder in path.absolute().parents)]
    return next((name for name in names if name not in ("gt", "..", "")), "gt")


def parse_tracks(data: Parsed, path: Path) -> dict[str, SceneGraph]:
    if is_graph(data):
        return {graph_name(path): parse_graph(data, path)}
    with understood(path, "a VidVRD or VidOR file"):
        if vidvrd.is_annotation(data):
            # The name may become a file's, so it must not lead out of the output folder.
            name = Path(str(data.get("video_id", graph_name(path)))).name
            return {name: vidvrd.parse_annotation(data)}
        if vidvrd.is_track_list(data):
            return {Path(name).name: vidvrd.parse_track_list(some) for name, some in data.items()}
    raise I2VError(f"{path}: holds no tracks. Give an i2v graph, or a VidVRD, VidOR or MOT file.")


def read_tracks(file: Path) -> dict[str, SceneGraph]:
    if file.suffix.lower() == ".json":
        own = read_own_graph(file)
        return {graph_name(file): own} if own else parse_tracks(read_json(file), file)
    if file.suffix.lower() == ".xml":
        with understood(file, 'an export of "CVAT for video"'):
            return {graph_name(file): cvat.parse_tracks(read_xml(file))}
    return {sequence_name(file): read_mot(file)}


def add_once[Value](named: dict[str, Value], more: Mapping[str, Value], file: Path) -> None:
    if twice := named.keys() & more.keys():
        raise I2VError(f'{file}: a second file for the video "{min(twice)}". Keep one.')
    named.update(more)


def read_all_tracks(path: Path) -> dict[str, SceneGraph]:
    graphs: dict[str, SceneGraph] = {}
    for file in track_files(path):
        add_once(graphs, read_tracks(file), file)
    return graphs


def read_one(path: Path) -> SceneGraph:
    graphs = list(read_all_tracks(path).values())
    if len(graphs) != 1:
        raise I2VError(f"{path}: holds {len(graphs)} videos. Give the tracks of one.")
    return graphs[0]
