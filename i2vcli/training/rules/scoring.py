"""Scores drafts of a rule file on labelled videos. Only what a draft changes is matched again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain
from operator import attrgetter
from pathlib import Path

import numpy as np

from i2vcli import registry
from i2vcli.backends import Reasoner
from i2vcli.boxes import Array
from i2vcli.documents import parse_yaml
from i2vcli.evaluation.relation_report import match_all
from i2vcli.evaluation.relations import average_precision
from i2vcli.facts.catalogue import Catalogue
from i2vcli.facts.objects import Objects
from i2vcli.graph.benchmark_words import TOP
from i2vcli.graph.model import MadeWith, Relation, SceneGraph
from i2vcli.pipeline.relations import find_relations
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.rcb.matching import Matcher
from i2vcli.tracks.sources import read_tracks, track_files
from i2vcli.tracks.vidvrd import merged_pieces
from i2vcli.version import __version__
from i2vcli.vocabulary import SHIPPED

KEPT = 2 * TOP  # Of a video's relations. A benchmark has no words for some.


def labelled_videos(paths: Iterable[Path]) -> dict[str, SceneGraph]:
    """Those that have relations, with their pieces merged."""
    graphs: dict[str, SceneGraph] = {}
    for file in chain.from_iterable(map(track_files, paths)):
        for name, graph in read_tracks(file).items():
            graph.relations = merged_pieces(graph.relations)
            graphs |= {f"{file}: {name}": graph} if graph.relations else {}
    return graphs


@dataclass
class Draft:
    text: str
    base: RuleBase
    found: dict[str, dict[str, list[Relation]]]  # By video, and by predicate.
    precisions: Array  # Of each video, in percent.


class Scorer:
    def __init__(self, videos: Mapping[str, SceneGraph], file: Path) -> None:
        self.videos, self.file, self.facts = videos, file, Catalogue()
        self.objects = {name: Objects(graph) for name, graph in videos.items()}
        self.reasoners = [registry.create(Reasoner, "rules")]

    def scored(self, text: str, earlier: Draft | None = None) -> Draft:
        document = parse_yaml(
            text, self.file, shipped=self.file.resolve().parent == SHIPPED.resolve()
        )
        base = load_rules([], self.facts, document)
        changed = _affected(earlier.base, base) if earlier else set(base.inferring)
        found, predicted = dict[str, dict[str, list[Relation]]](), {}
        made_with = MadeWith(i2v=__version__, all_relations=True)
        for name, objects in self.objects.items():
            own = found[name] = defaultdict(list)
            own |= (
                {p: old for p, old in earlier.found[name].items() if p not in changed}
                if earlier
                else {}
            )
            if len(objects):
                for one in find_relations(Matcher.of(base, objects), self.reasoners, True, changed)[
                    0
                ]:
                    own[one.predicate].append(one)
            best = nlargest(KEPT, chain.from_iterable(own.values()), key=attrgetter("score"))
            predicted[name] = self.videos[name].model_copy(
                update={"relations": best, "made_with": made_with}
            )
        matched = match_all(predicted, self.videos)[0].values()
        precisions = [100 * average_precision(one.hits, len(one.truth)) for one in matched]
        return Draft(text, base, dict(found), np.array(precisions))


def _affected(before: RuleBase, after: RuleBase) -> set[str]:
    """The predicates of rules that differ, and of all that build on those."""

    def rules(base: RuleBase) -> dict[str, Sequence[object]]:
        by_predicate = defaultdict(list)
        for entry in base.entries.values():
            by_predicate[entry.rule.infer].append(entry.rule)
        return dict(by_predicate)

    old, new = rules(before), rules(after)
    changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    uses = [
        (
            entry.rule.infer,
            {after.predicate(leaf.role_and_name[1]) for _, leaf in entry.rule.leaves()},
        )
        for entry in after.entries.values()
    ]
    while more := {name for name, used in uses if used & changed} - changed:
        changed |= more
    return changed
