"""Scores relations from files: as a whole, by kind, zero-shot, and for each predicate."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from i2vcli.errors import I2VError
from i2vcli.evaluation.relations import Instance, Matched, Triplet, match_video, summarise
from i2vcli.files import read_json
from i2vcli.graph.benchmark_words import TOP, Vocabulary, vocabulary_of
from i2vcli.graph.model import Relation, SceneGraph, Track
from i2vcli.names import canonical
from i2vcli.tracks.sources import add_once, parse_tracks, read_all_tracks, track_files
from i2vcli.validation import Parsed, understood
from i2vcli.vocabulary import own_label

log = logging.getLogger("i2v")
_NO_BOXES = [np.zeros((0, 4))] * 2
Predictions = Mapping[str, SceneGraph | list[Instance]]


@dataclass
class RelationReport:
    splits: dict[str, dict[str, float] | None]
    predicates: dict[str, dict[str, float] | None]


def _instances(
    graph: SceneGraph,
    words: Vocabulary | None = None,
    *,
    filled: bool,
    true: Collection[Triplet] | None = None,
) -> list[Instance]:
    """`words` keeps just what a benchmark can say, as its exporter does.

    A triplet that is not among the `true` ones is wrong wherever it is, so it gets no boxes.
    """
    tracks = graph.tracks_by_id()

    def instance(relation: Relation, triplet: Triplet) -> Instance:
        ids = (relation.subject, relation.subject if relation.object is None else relation.object)
        boxes = _NO_BOXES
        if true is None or triplet in true:
            boxes = [
                (tracks[i].boxes_filled if filled else tracks[i].boxes_in)(*relation.frames)
                for i in ids
            ]
        return Instance(triplet, relation.score, *relation.frames, *boxes)

    if words:
        return [instance(relation, _named(triplet)) for relation, triplet in words.triplets(graph)]
    return [instance(relation, _triplet(relation, tracks)) for relation in graph.relations]


def _triplet(relation: Relation, tracks: Mapping[int, Track]) -> Triplet:
    other = relation.zone or "" if relation.object is None else tracks[relation.object].label
    return _named((tracks[relation.subject].label, relation.predicate, other))


def _named(triplet: tuple[str, ...]) -> Triplet:
    subject, predicate, other = triplet
    return canonical(subject), canonical(predicate), canonical(other)


def _submitted(row: Parsed) -> Instance:
    start, end = map(int, row["duration"])
    boxes = [
        np.array(row[key], float).reshape(len(row[key]), 4) for key in ("sub_traj", "obj_traj")
    ]
    if not np.isfinite(score := float(row["score"])):
        raise ValueError(f"{row['triplet']} has the score {score}")
    if not len(boxes[0]) == len(boxes[1]) == end - start:
        raise ValueError(f"{row['triplet']} needs one box for each frame of {row['duration']}")
    return Instance(_named(row["triplet"]), score, start, end, *boxes)


def read_predictions(path: Path) -> Predictions:
    predictions: dict[str, SceneGraph | list[Instance]] = {}
    for file in track_files(path):
        data = read_json(file)
        if isinstance(data, dict) and "results" in data:
            with understood(file, "a VidVRD prediction file"):
                found = {
                    name: list(map(_submitted, rows)) for name, rows in data["results"].items()
                }
            add_once(predictions, found, file)
        else:
            add_once(predictions, parse_tracks(data, file), file)
    return predictions


def paired[Predicted](
    predictions: Mapping[str, Predicted], truth: Mapping[str, object]
) -> Mapping[str, Predicted]:
    """Predictions by the truth's names. A graph also answers to the name of its video file."""
    renamed = {}
    for name, predicted in predictions.items():
        if name not in truth and isinstance(predicted, SceneGraph) and predicted.video.path:
            name = Path(predicted.video.path).stem
        renamed[name] = predicted
    if not renamed.keys() & truth.keys():
        raise I2VError(
            f'predictions and truth share no video: "{next(iter(predictions), "")}" against '
            f'"{next(iter(truth), "")}". Check the split, or name the files alike.'
        )
    if missing := len(truth.keys() - renamed.keys()):
        log.warning(f"{missing} of {len(truth)} videos have no predictions, and score zero.")
    return renamed


def match_all(
    predictions: Predictions, truth: Mapping[str, SceneGraph]
) -> tuple[dict[str, Matched], set[str]]:
    """Each video's hits, and the predicates that count as dynamic."""
    predictions = paired(predictions, truth)
    true = {name: _instances(graph, filled=False) for name, graph in truth.items()}
    triplets = {instance.triplet for instances in true.values() for instance in instances}
    if not triplets:
        raise I2VError("the truth holds no relations. For tracks alone, use --task tracking.")
    labels, verbs = {name for t in triplets for name in t[::2]}, {t[1] for t in triplets}
    from_i2v = any(graph.made_with.i2v for graph in truth.values())
    words = None if from_i2v else vocabulary_of(labels, verbs)
    matched, said, short = {}, set[Triplet](), 0
    for name, instances in true.items():
        guesses = predictions.get(name, [])
        if isinstance(guesses, SceneGraph):
            short += bool(guesses.made_with.i2v) and not guesses.made_with.all_relations
            tracks, own = guesses.tracks_by_id(), {one.triplet for one in instances}
            said.update(_triplet(relation, tracks) for relation in guesses.relations[:TOP])
            ours = bool(guesses.made_with.i2v)
            guesses = _instances(
                guesses, words if ours else None, filled=ours and not from_i2v, true=own
            )
        said.update(guess.triplet for guess in guesses)
        matched[name] = match_video(guesses, instances)
    _check_shared_words(said, labels, verbs)
    if short:
        log.warning(f"{short} of the graphs are short ones. Benchmarks score --all-relations.")
    graphs = [*truth.values(), *(p for p in predictions.values() if isinstance(p, SceneGraph))]
    if words:
        return matched, {verb for verb in verbs | {t[1] for t in said} if words.is_dynamic(verb)}
    return matched, {
        canonical(r.predicate) for g in graphs for r in g.relations if r.kind == "dynamic"
    }


def _check_shared_words(said: set[Triplet], labels: set[str], verbs: set[str]) -> None:
    said_labels = {own_label(name) for triplet in said for name in triplet[::2]}
    for kind, ours, theirs in (
        ("predicate", {triplet[1] for triplet in said}, verbs),
        ("label", said_labels, set(map(own_label, labels))),
    ):
        if ours and not ours & theirs:
            raise I2VError(
                f'predictions and truth share no {kind}: "{min(ours)}" against "{min(theirs)}". '
                "Use --all-relations, or rules and classes in the truth's words."
            )


def report(
    matched: Mapping[str, Matched], dynamic: Collection[str], seen: Collection[Triplet] | None
) -> RelationReport:
    def part(keep: Callable[[Triplet], bool], interval: bool = True) -> dict[str, float] | None:
        return summarise({name: video.only(keep) for name, video in matched.items()}, interval)

    splits = {
        "all": summarise(matched, interval=True),
        "static": part(lambda triplet: triplet[1] not in dynamic),
        "dynamic": part(lambda triplet: triplet[1] in dynamic),
    }
    if seen is not None:
        splits["zero-shot"] = part(lambda triplet: triplet not in seen)
    by_predicate: dict[str, dict[str, Matched]] = {}
    for name, video in matched.items():
        for verb in {triplet[1] for triplet in video.truth}:
            by_predicate.setdefault(verb, {})[name] = video.only(lambda t, verb=verb: t[1] == verb)  # type: ignore[misc]
    return RelationReport(
        splits, {verb: summarise(by_predicate[verb]) for verb in sorted(by_predicate)}
    )


def triplets_in(graphs: Mapping[str, SceneGraph]) -> set[Triplet]:
    named = ((graph.relations, graph.tracks_by_id()) for graph in graphs.values())
    return {_triplet(relation, tracks) for relations, tracks in named for relation in relations}


def evaluate_relations(
    predictions: str | Path, truth: str | Path, train: str | Path | None = None
) -> RelationReport:
    """`train` holds the training annotations: zero-shot triplets are those not among them."""
    guessed, true = read_predictions(Path(predictions)), read_all_tracks(Path(truth))
    seen = None if train is None else triplets_in(read_all_tracks(Path(train)))
    return report(*match_all(guessed, true), seen)
