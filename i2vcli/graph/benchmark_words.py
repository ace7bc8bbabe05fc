"""Datasets' spellings of labels and predicates, from the files in rules/vocabularies."""

from collections.abc import Collection
from functools import cache, cached_property

from i2vcli.graph.model import Relation, SceneGraph
from i2vcli.names import Name, canonical
from i2vcli.validation import Strict
from i2vcli.vocabulary import own_label, word_file

TOP = 200  # How many relations of a video the benchmarks score.


class Vocabulary(Strict):
    labels: str  # The dataset's spellings, between spaces.
    predicates: str
    dynamic_endings: list[Name] = []
    our_endings: dict[Name, Name] = {}  # Where our name for a predicate ends otherwise.
    only_of: dict[Name, list[Name]] = {}  # Verbs that the dataset says of these subjects alone.

    def our_predicate(self, spelling: str) -> str:
        name = canonical(spelling)
        for theirs, ours in self.our_endings.items():
            if f" {name}".endswith(f" {theirs}"):
                return name.removesuffix(theirs) + ours
        return name

    def is_dynamic(self, predicate: str) -> bool:
        return any(f" {canonical(predicate)}".endswith(f" {end}") for end in self.dynamic_endings)

    @cached_property
    def label_spellings(self) -> dict[str, str]:
        """By our name or theirs. Where several share our name, the first is used."""
        spellings = self.labels.split()
        ours = {own_label(spelling): spelling for spelling in reversed(spellings)}
        return ours | {canonical(spelling): spelling for spelling in spellings}

    @cached_property
    def predicate_spellings(self) -> dict[str, str]:
        names = (canonical, self.our_predicate)
        return {name(spelling): spelling for spelling in self.predicates.split() for name in names}

    def triplets(self, graph: SceneGraph) -> list[tuple[Relation, tuple[str, str, str]]]:
        """The best relations that the dataset has words for, with those words."""
        known = self.label_spellings
        labels = {
            track.id: known.get(canonical(track.label)) or known.get(own_label(track.label))
            for track in graph.objects
        }
        spelled = []
        for relation in sorted(graph.relations, key=lambda relation: -relation.score):
            predicate = self.predicate_spellings.get(canonical(relation.predicate))
            subject = labels[relation.subject]
            other = None if relation.object is None else labels[relation.object]
            if subject and predicate and other:
                subjects = self.only_of.get(canonical(predicate).split()[0])
                if subjects is None or canonical(subject) in subjects:
                    spelled.append((relation, (subject, predicate, other)))
        return spelled[:TOP]


@cache
def vocabulary(name: str) -> Vocabulary:
    return Vocabulary.model_validate(word_file(name))


def vocabulary_of(labels: Collection[str], predicates: Collection[str]) -> Vocabulary | None:
    """The benchmark that these names are from, if any."""
    for known in map(vocabulary, ("vidvrd", "vidor")):
        if all(canonical(label) in known.label_spellings for label in labels) and all(
            canonical(predicate) in known.predicate_spellings for predicate in predicates
        ):
            return known
    return None
