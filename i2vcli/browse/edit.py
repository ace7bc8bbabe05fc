"""`edit`: objects are merged, split, relabelled or deleted, and the relations found again."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from i2vcli.config import checked
from i2vcli.durations import parse_seconds
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import write_text
from i2vcli.graph.io import read_graph, write_graph
from i2vcli.graph.model import SCENE, Edit, SceneGraph, Track
from i2vcli.names import canonical
from i2vcli.ownership import OutputGuard
from i2vcli.pipeline.run import Pipeline
from i2vcli.pipeline.settings import InferSettings
from i2vcli.tracks.joining import merged_tracks
from i2vcli.tracks.stretches import cut_to
from i2vcli.video.provenance import frame_reader

# Of a graph's settings, those that bear on its relations once it has its tracks.
KEPT_SETTINGS = {"model", "reasoner", "fact_options", "pixels", "embedder", "embedder_options"}
Changes = Sequence[str] | str


class _Editor:
    def __init__(self, graph: SceneGraph) -> None:
        self.video = graph.video
        self.tracks = {track.id: track for track in graph.objects if track.label != SCENE}
        earlier = (track.id for edit in graph.edits for track in edit.removed)
        self.last_id = max([0, *(track.id for track in graph.objects), *earlier])

    def track(self, id: str) -> Track:
        if not re.fullmatch(r"\s*-?\d{1,18}\s*", id):
            raise ValueError(f'"{id}" is not an id. Use the number after the label')
        if int(id) not in self.tracks:
            raise ValueError(f"the graph has no object {int(id)}. `i2v view` lists them")
        return self.tracks[int(id)]

    def split(self, change: str) -> None:
        id, at, when = change.partition("@")
        if not at:
            raise ValueError("write the id and a time, as in 3@0:12")
        track, times = self.track(id), self.video.frame_times()
        frame = int(np.searchsorted(times, parse_seconds(when) - 1e-6))
        parts = cut_to([track], 0, frame) + cut_to([track], frame, len(times))
        if len(parts) < 2 or not all(part.visible.any() for part in parts):
            start_s, end_s = times[list(track.frames)]
            raise ValueError(f"it is in view from {start_s:.1f} to {end_s:.1f} s. Split it between")
        parts[1].id = self.last_id = self.last_id + 1
        self.tracks |= {part.id: part for part in parts}

    def merge(self, change: str) -> None:
        tracks = list({track.id: track for track in map(self.track, change.split(","))}.values())
        if len(tracks) < 2:
            raise ValueError("name two objects or more, as in 3,7")
        self.delete(change)
        self.tracks[tracks[0].id] = merged_tracks(tracks)

    def relabel(self, change: str) -> None:
        id, _, label = change.partition("=")
        if canonical(label) in ("", SCENE):
            raise ValueError("write the id and a label, as in 4=van")
        track, new = self.track(id), {"label": canonical(label), "kind": None, "detected_as": None}
        self.tracks[track.id] = track.model_copy(update=new | {"attributes": {}})

    def delete(self, change: str) -> None:
        for id in {self.track(id).id for id in change.split(",")}:
            del self.tracks[id]


def edit(
    graph: str | Path,
    *,
    merge: Changes = (),
    relabel: Changes = (),
    delete: Changes = (),
    split: Changes = (),
    rules: Sequence[str | Path] = (),
    undo: bool = False,
) -> SceneGraph:
    """Changes the file in place. Splits come first, then merges, labels and deletions."""
    file = Path(graph)
    loaded = read_graph(file)
    OutputGuard([]).check_addition(file)
    asked = {"split": split, "merge": merge, "relabel": relabel, "delete": delete}
    changes = [
        (verb, one)
        for verb, own in asked.items()
        for one in ([own] if isinstance(own, str) else own)
    ]
    if bool(changes) == undo and (undo or not rules):
        raise UsageError("give --merge, --relabel, --delete, --split or --rules; or --undo alone.")
    if undo:
        _undo(loaded, file)
    elif changes:
        _change(loaded, changes)
    _relate(loaded, file, list(map(Path, rules)))
    write_graph(loaded, file)
    return loaded


def _change(graph: SceneGraph, changes: list[tuple[str, str]]) -> None:
    editor = _Editor(graph)
    before = dict(editor.tracks)
    for verb, change in changes:
        try:
            getattr(editor, verb)(change)
        except ValueError as error:
            raise UsageError(f"--{verb} {change}: {error}.") from error
    removed = [old.model_copy() for id, old in before.items() if editor.tracks.get(id) is not old]
    added = [id for id, new in editor.tracks.items() if before.get(id) is not new]
    graph.edits = [
        *graph.edits,
        Edit(changes=list(map(" ".join, changes)), removed=removed, added=added),
    ]
    graph.objects = sorted(editor.tracks.values(), key=lambda track: track.id)


def _undo(graph: SceneGraph, file: Path) -> None:
    if not graph.edits:
        raise UsageError(f"{file}: has no edit to undo.")
    last = graph.edits.pop()
    kept = [t for t in graph.objects if t.id not in last.added and t.label != SCENE]
    graph.objects = sorted(kept + last.removed, key=lambda track: track.id)


@contextmanager
def _own_rules(graph: SceneGraph, file: Path) -> Iterator[list[Path]]:
    made_with = graph.made_with
    if made_with.rules and not made_with.rule_texts:
        raise I2VError(f"{file}: does not hold its rules, {made_with.rules[0]}. Give --rules.")
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"stored-{n}.yaml") for n in range(len(made_with.rule_texts))]
        for path, text in zip(paths, made_with.rule_texts, strict=True):
            write_text(path, text)
        yield paths


def _relate(graph: SceneGraph, file: Path, rules: list[Path]) -> None:
    made_with = graph.made_with
    settings = {key: value for key, value in made_with.settings.items() if key in KEPT_SETTINGS}

    def with_rules(paths: list[Path]) -> Pipeline:
        given = settings | {"rules": paths, "all_relations": made_with.all_relations}
        return Pipeline(checked(InferSettings, given))

    if rules:
        pipeline = with_rules(rules)
    else:
        with _own_rules(graph, file) as paths:
            pipeline = with_rules(paths)
    fresh = pipeline.new_graph(graph.video, [])
    graph.zones, graph.groups, graph.relations, graph.implied = fresh.zones, fresh.groups, [], []
    if rules:
        made_with.rules, made_with.rule_texts = fresh.made_with.rules, fresh.made_with.rule_texts
    pipeline.relate(graph, frame_reader(graph.video), 0, rename=False)
