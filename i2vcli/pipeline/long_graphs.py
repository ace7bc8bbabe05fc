"""Finds the relations of a long graph stretch by stretch. All at once, a day takes gigabytes."""

from collections.abc import Callable, Iterator, Sequence

from i2vcli.graph.embeddings import Embeddings
from i2vcli.graph.model import SCENE, Relation, SceneGraph
from i2vcli.pipeline.relations import in_time
from i2vcli.recognition.scenes import scene_track
from i2vcli.tracks.stretches import cut_to

MOST_BOXES = 200_000  # Of one stretch: half an hour with four objects in view.
LEAST_MARGIN_S = 120.0  # Rules see this much before and after a stretch.
Relate = Callable[[SceneGraph], None]


def _carried_on(
    new: Sequence[Relation], old: Sequence[Relation], first: int, end: int
) -> Iterator[Relation]:
    """Those that start within the stretch. One that began before it lengthens its earlier part."""

    def key(one: Relation) -> object:
        return (
            one.parties if one.symmetric else (one.subject, one.object),
            one.predicate,
            one.zone,
        )

    going = {key(one): one for one in old if one.frames[1] > first}
    for one in new:
        if (
            one.frames[0] < end
            and (earlier := going.get(key(one)))
            and one.frames[0] < earlier.frames[1]
        ):
            if one.frames[1] > earlier.frames[1]:
                earlier.frames = (earlier.frames[0], one.frames[1])
                earlier.seconds = (earlier.seconds[0], one.seconds[1])
        elif first <= one.frames[0] < end:
            yield one


def relate_in_stretches(
    graph: SceneGraph, spans: Sequence[tuple[int, int]], margin_s: float, relate: Relate
) -> None:
    video, tracks, views = graph.video, graph.tracks_by_id(), list[Embeddings]()
    margin, scene = round(max(margin_s, LEAST_MARGIN_S) * video.fps), scene_track(graph)
    graph.relations, graph.implied, kept = [], [], set[int]()
    for first, end in spans:
        seen = (max(first - margin, video.analysed[0]), min(end + margin, video.analysed[1]))
        part = graph.model_copy(update={"video": video.model_copy(update={"analysed": seen})})
        part.objects, part.relations, part.implied = (
            cut_to([*tracks.values(), scene], *seen),
            [],
            [],
        )
        relate(part)
        for track in (one for one in part.objects if one.label != SCENE and one.id not in kept):
            names = track.model_dump(include={"label", "kind", "detected_as", "attributes"})
            tracks[track.id] = tracks[track.id].model_copy(update=names)
            kept.add(track.id)
        graph.relations += list(_carried_on(part.relations, graph.relations, first, end))
        graph.implied += list(_carried_on(part.implied, graph.implied, first, end))
        if own := Embeddings.joined(list(filter(None, [part.embeddings])), first, end):
            own.regions[:, 0] += first
            views.append(own)
    graph.objects = [track for id, track in tracks.items() if id in kept]
    graph.objects += [scene] if any(one.subject == scene.id for one in graph.events) else []
    graph.embeddings = Embeddings.joined(views, 0, video.frames)
    if graph.made_with.all_relations:
        graph.relations.sort(key=lambda relation: -relation.score)
    else:
        graph.relations.sort(key=in_time)
