"""A graph in the words that a person would use, with its main events first."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from i2vcli.boxes import areas
from i2vcli.graph.grammar import before_object, plural_verb, third_person, worn_and_carried
from i2vcli.graph.model import SCENE, Relation, SceneGraph, Track
from i2vcli.graph.rows import Row

# True of most clips, so each counts for less than an action does.
COMMONPLACE = {"stand": 0.2, "next to": 0.3, "stop": 0.4, "turn": 0.4, "move away": 0.4}
COMMONPLACE |= {"walk": 0.5, "sit": 0.5, "approach": 0.5, "pass": 0.6, "hold": 0.7}
COMMONPLACE |= {"stand with": 0.5, "move with": 0.8, "follow": 0.8, "drive": 0.8}
LASTING_S = 3.0  # A longer event is no more important for it.


def sentence(relation: Relation, labels: Mapping[int, str]) -> str:
    """Such as "person 1 juggles sports ball 2"."""
    who, predicate, whom = Row.of("", relation, labels).words()
    if labels[relation.subject] == SCENE:  # It has no track: hands at work, or a landscape.
        who = "the scene" if predicate.startswith("show ") else "someone"
    predicate = before_object(predicate) if whom else predicate
    return " ".join(filter(None, (who, third_person(predicate), whom)))


def headlines(graph: SceneGraph) -> list[str]:
    """Its events, the main ones first. What several of one label do is said once."""
    labels, alike = graph.labels_by_id(), dict[object, dict[int, Relation]]()
    for one in by_importance(graph):
        is_plain = one.object is None and not one.zone
        key = (labels[one.subject], one.predicate) if is_plain else sentence(one, labels)
        alike.setdefault(key, {}).setdefault(one.subject, one)
    return [_of_all(list(same.values()), labels) for same in alike.values()]


def _of_all(same: Sequence[Relation], labels: Mapping[int, str]) -> str:
    if len(same) == 1:
        return sentence(same[0], labels)
    first, second = (f"{labels[one.subject]} {one.subject}" for one in same[:2])
    others = second if len(same) == 2 else f"{len(same) - 1} others"
    return f"{first} and {others} {plural_verb(same[0].predicate)}"


def appearance(track: Track) -> str:
    """Such as "(wears red top; carries backpack)", or nothing."""
    things: dict[str, list[str]] = {}
    for verb, thing in worn_and_carried(track.attributes):
        things.setdefault(verb, []).append(thing)
    clauses = [f"{third_person(verb)} {', '.join(own)}" for verb, own in things.items()]
    return f"({'; '.join(clauses)})" if clauses else ""


def description(track: Track) -> str:
    return f"{track.label} {track.id} {appearance(track)}".strip()


def by_importance(graph: SceneGraph) -> list[Relation]:
    """Its relations, led by those that are sure, large in the picture, lasting and rare."""
    picture = graph.video.width * graph.video.height
    sizes = {
        track.id: (np.nanmean(areas(track.boxes)) / picture) ** 0.25 if track.visible.any() else 0
        for track in graph.objects
    }
    counts = Counter(relation.predicate for relation in graph.relations)

    def importance(relation: Relation) -> float:
        lasting = min((relation.seconds[1] - relation.seconds[0]) / LASTING_S, 1) ** 0.3
        rarity = COMMONPLACE.get(relation.predicate, 1) / counts[relation.predicate] ** 0.3
        return relation.score * min(sizes[relation.subject], 0.6) * lasting * rarity

    return sorted(graph.relations, key=importance, reverse=True)
