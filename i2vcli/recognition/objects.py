"""Plans the views of a graph's objects, and describes each object from its views."""

from collections import defaultdict

import numpy as np

from i2vcli.boxes import Array, areas, covered
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import pair_batches
from i2vcli.facts.view_planning import plan_views, targets_of
from i2vcli.facts.views import Views
from i2vcli.graph.embeddings import NO_OBJECT, Embeddings
from i2vcli.graph.model import SCENE, SceneGraph, seen_at
from i2vcli.rcb.base import RuleBase
from i2vcli.recognition.attributes import attributes_of
from i2vcli.recognition.captions import everyday_captions
from i2vcli.recognition.names import Namer
from i2vcli.vectors import to_bytes
from i2vcli.video.crops import CropRequest

# What a view is worth, against one of a creature of the same size.
VEHICLE, THING, PAIR, WHOLE_SCENE = 0.6, 0.35, 1.2, 0.3
BEST_PHRASES = 10  # A view's usual fit is the mean of so many.
MOST_VIEWS_USED = 32  # For an object's name and attributes.
MIN_ATTRIBUTE_PIXELS = 30
SURE_TRACK, GLIMPSE_S = 0.975, 1.0
INTRUDER = 0.35  # Another of its label, of this share of its size, spoils a view for attributes.


def plan_default_views(objects: Objects, base: RuleBase, views: Views, budget: int) -> CropRequest:
    labels = objects.labels
    drives = np.array([base.accepts(["vehicle"], label) for label in labels], bool)
    acts = np.array([base.lexicon.acts(label) for label in labels], bool) & ~drives
    weights = acts + VEHICLE * drives + WHOLE_SCENE * (np.array(labels) == SCENE)
    targets = [*targets_of(objects, weights), *targets_of(objects, THING * (weights == 0), most=1)]
    for pairs in pair_batches(objects):
        one_way = pairs.subject_rows < pairs.object_rows
        both_act = acts[pairs.subject_rows] & acts[pairs.object_rows]
        # Two who only pass each other are far more common than two who do something together.
        lingering = np.add.reduceat(np.abs(pairs.offset) < 2, pairs.starts) / pairs.lengths
        targets += targets_of(pairs, PAIR * lingering * (one_way & both_act))
    return plan_views(views, targets, budget)


def _views_by_id(objects: Objects, views: Views) -> dict[int, list[int]]:
    by_id: dict[int, list[int]] = defaultdict(list)
    for seen in views.of(objects):
        by_id[objects.tracks[seen.row].id] += seen.views.tolist()
    return by_id


def describe_objects(
    graph: SceneGraph, objects: Objects, base: RuleBase, views: Views, *, rename: bool
) -> None:
    """Gives each track its attributes, and a kind if it lacks one.

    With `rename` it may get a better label, or go, if the detector too was in doubt about it.
    """
    namer, by_id, false_ids = Namer(base, views), _views_by_id(objects, views), set[int]()
    for track in graph.objects:
        if track.label == SCENE or not (own := by_id.get(track.id)):
            continue
        own = own[:: len(own) // MOST_VIEWS_USED + 1]
        vectors, beside, alone = views.vectors(np.array(own)), set[str](), []
        for frame, *region in (views.regions[view] for view in own):
            there, boxes = seen_at((other for other in graph.objects if other is not track), frame)
            size = areas(track.boxes_filled(frame, frame + 1)[0])
            large = areas(boxes) * covered(boxes, np.array(region)) > INTRUDER * size
            labels = {other.label for other, is_large in zip(there, large, strict=True) if is_large}
            beside |= labels
            alone.append(track.label not in labels and size >= MIN_ATTRIBUTE_PIXELS**2)
        if base.lexicon.is_unknown(track.label):
            track.kind = namer.kind(vectors)
        elif rename and (label := namer.label_for(track.label, vectors, beside)) != track.label:
            if label:
                track.label, track.detected_as = label, track.label
            elif track.score < SURE_TRACK or track.visible.sum() < GLIMPSE_S * graph.video.fps:
                false_ids.add(track.id)
        if any(alone):
            found = attributes_of(base.lexicon, views, track.label, vectors[np.array(alone)])
            track.attributes = found | track.attributes
    graph.objects = [track for track in graph.objects if track.id not in false_ids]


def stored_embeddings(objects: Objects, views: Views, base: RuleBase) -> Embeddings:
    """The views for the file beside the graph, each with the object that fills most of it."""
    regions, video = np.array(views.regions, int).reshape(-1, 5), objects.video
    ids, sizes = np.full(len(regions), NO_OBJECT), np.zeros(len(regions))
    seconds = video.seconds(regions[:, :1] + [0, 1])
    for seen in views.of(objects):
        track, size = objects.tracks[seen.row], objects.size[seen.positions]
        best = size > sizes[seen.views]
        middles = (seen.positions[1:] + seen.positions[:-1] + 1) // 2
        starts = np.append(objects.starts[seen.row], middles).clip(max=seen.positions)
        ends = np.append(middles, objects.ends[seen.row]).clip(min=seen.positions + 1)
        own = seen.views[best]
        ids[own], sizes[own] = NO_OBJECT if track.label == SCENE else track.id, size[best]
        seconds[own] = video.seconds(objects.frame_ranges(starts, ends))[best]
    vectors, phrases = views.vectors(np.arange(len(regions))), everyday_captions(base)
    chunks = np.array_split(vectors, len(vectors) // 4096 + 1)
    usual = np.concatenate([_soft_top(views.logits(chunk, phrases)) for chunk in chunks])
    about = (views.embedder.key, video.digest)
    return Embeddings(*about, regions, to_bytes(vectors), seconds.round(3), ids, usual)


def _soft_top(logits: Array) -> Array:
    return np.sort(logits, axis=1)[:, -BEST_PHRASES:].mean(axis=1)
