"""mAP on ImageNet-VidVRD for each way of finding relations, with 95 % intervals over videos."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
from common import HERE, parser, quiet, table, unpacked

import i2vcli
from i2vcli.evaluation.relation_report import match_all
from i2vcli.evaluation.relations import Triplet, summarise
from i2vcli.graph.benchmark_words import vocabulary
from i2vcli.graph.model import MadeWith, Relation, SceneGraph
from i2vcli.tracks.sources import read_all_tracks
from i2vcli.tracks.vidvrd import merged_pieces

PAPER_CLASSES = {"airplane", "ball", "bear", "bicycle", "bus", "car", "domestic cat", "dog"}
PAPER_CLASSES |= {"elephant", "horse", "motorcycle", "person", "skateboard", "sofa", "train"}
WORDS = vocabulary("vidvrd")
Graphs = dict[str, SceneGraph]
Method = Callable[[SceneGraph], SceneGraph]


def subset(dynamic: bool, paper: bool) -> Callable[[Triplet], bool]:
    return lambda t: WORDS.is_dynamic(t[1]) == dynamic and (not paper or {*t[::2]} <= PAPER_CLASSES)


SUBSETS = {
    "whole": lambda triplet: True,
    "dynamic": subset(dynamic=True, paper=False),
    "paper's static": subset(dynamic=False, paper=True),
    "paper's dynamic": subset(dynamic=True, paper=True),
}


def by_frequency(train: Graphs) -> Method:
    """Says of each pair, for all its time, what training videos say most of those two labels."""
    counts = defaultdict(Counter)
    for graph in train.values():
        labels = {track.id: track.label for track in graph.objects}
        for relation in graph.relations:
            counts[labels[relation.subject], labels[relation.object]][relation.predicate] += 1

    def relations(graph: SceneGraph) -> Iterator[Relation]:
        for first, second in permutations(graph.objects, 2):
            frames = (
                max(first.frames[0], second.frames[0]),
                min(first.frames[1], second.frames[1]),
            )
            seen = counts[first.label, second.label] if frames[0] < frames[1] else Counter()
            for predicate, count in seen.items():
                score = first.score * second.score * count / seen.total()
                pair = {"subject": first.id, "object": second.id, "kind": "static"}
                yield Relation(
                    **pair, predicate=predicate, frames=frames, seconds=(0, 0), score=score
                )

    made = MadeWith(i2v=i2vcli.__version__, all_relations=True)
    return lambda graph: graph.model_copy(
        update={"relations": list(relations(graph)), "made_with": made}
    )


def with_i2v(learned: bool = True, **settings: object) -> Method:
    pipeline = i2vcli.Pipeline(all_relations=True, **settings)
    if not learned:  # Learned facts are 0, but for `ride`, which geometry then decides alone.
        provider = pipeline.rules.facts.provider("learned.")
        provider.provide = lambda name, rows: np.full(len(rows.pairs), name == "learned.ride")
    return lambda graph: pipeline.infer(tracks=graph)


def beside_rules(weight: float) -> Method:
    pipeline = i2vcli.Pipeline(all_relations=True, reasoner="rules,lstm")
    pipeline.reasoners[1].weight_beside_others = weight
    return lambda graph: pipeline.infer(tracks=graph)


def unfitted() -> Method:
    pipeline = i2vcli.Pipeline(all_relations=True, rules=[HERE / "unfitted.yaml"])
    own = [entry for entry in pipeline.rules.entries.values() if not entry.shipped]
    pipeline.rules.shown = lambda all_relations: own
    return lambda graph: pipeline.infer(tracks=graph)


def scores(predicted: Graphs, truth: Graphs) -> list[str]:
    matched, _ = match_all(predicted, truth)
    parts = (
        {name: video.only(keep) for name, video in matched.items()} for keep in SUBSETS.values()
    )
    summaries = (summarise(part, interval=True) for part in parts)
    return [
        f"{s['mAP']:.1f} ({s['mAP low']:.0f}–{s['mAP high']:.0f})" if s else "none"
        for s in summaries
    ]


def from_pixels(folder: Path, truth: Graphs) -> Iterator[list[str]]:
    videos = {path.stem: path for path in (folder / "videos").iterdir() if path.stem in truth}
    truth, pipeline = {name: truth[name] for name in videos}, i2vcli.Pipeline(all_relations=True)
    ways = {
        "true tracks": lambda name: pipeline.infer(tracks=truth[name]),
        "true tracks, camera motion from pixels": lambda name: pipeline.infer(
            videos[name], truth[name]
        ),
        "all from pixels": lambda name: pipeline.infer(videos[name]),
    }
    for title, way in ways.items():
        yield [
            f"{title} ({len(videos)} videos)",
            *scores({name: way(name) for name in videos}, truth),
        ]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--split", choices=["train", "test"], default="train")
    options.add_argument("--only", nargs="+", help="methods, by name")
    options.add_argument(
        "--sampled", type=Path, help="a run whose LSTM was trained the paper's way"
    )
    options.add_argument("--pixels", action="store_true", help="also the six videos, from pixels")
    options.add_argument("--every", type=int, default=1, help="score every Nth video")
    options.add_argument(
        "--weights", nargs="+", type=float, default=[], help="try these of the LSTM"
    )
    arguments = options.parse_args()
    quiet()
    folder = unpacked(arguments.data / "relations/vidvrd.tar.xz", arguments.work)
    # Training videos have boxes only where they are labelled, so only those stretches are scored.
    train = read_all_tracks(folder / "train")
    for graph in train.values():
        graph.relations = merged_pieces(graph.relations)
    truth = train if arguments.split == "train" else read_all_tracks(folder / "test")
    truth = dict(list(truth.items())[:: arguments.every])
    tracks = {"true": truth}
    if arguments.split == "test":
        tracks["detected"] = read_all_tracks(folder / "detected-test-tracks.json")
    mined = arguments.work / "mined.yaml"
    if not arguments.only or "mined" in arguments.only:
        mined.unlink(missing_ok=True)
        i2vcli.build_rcb([folder / "train"], mined)
    methods: dict[str, Callable[[], Method]] = {
        "truth": lambda: lambda graph: graph,
        "frequency": lambda: by_frequency(train),
        "unlearned": lambda: with_i2v(learned=False),
        "unfitted": unfitted,
        "rules": with_i2v,
        "joined": lambda: with_i2v(join_tracks=True),
        "mined": lambda: with_i2v(rules=[mined]),
        "lstm": lambda: with_i2v(reasoner="lstm"),
        "both": lambda: with_i2v(reasoner="rules,lstm"),
    }
    if arguments.sampled:
        methods["sampled"] = lambda: with_i2v(reasoner="lstm", model=arguments.sampled)

    for weight in arguments.weights:
        methods[f"both {weight}"] = partial(beside_rules, weight)

    def rows() -> Iterator[list[str]]:
        for name in arguments.only or methods:
            method = methods[name]()
            for kind, given in tracks.items() if name != "truth" else [("true", truth)]:
                yield [name, kind, *scores({video: method(g) for video, g in given.items()}, truth)]

    table(("method", "tracks", *SUBSETS), rows())
    if arguments.pixels:
        table(("input", *SUBSETS), from_pixels(folder, train | read_all_tracks(folder / "test")))


if __name__ == "__main__":
    main()
