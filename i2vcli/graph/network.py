"""A scene graph as a networkx graph."""

import networkx

from i2vcli.graph.model import SceneGraph


def to_networkx(graph: SceneGraph) -> networkx.MultiDiGraph:
    network = networkx.MultiDiGraph()
    spans = graph.video.seconds([track.frames for track in graph.objects]).round(3).tolist()
    for track, (start_s, end_s) in zip(graph.objects, spans, strict=True):
        network.add_node(
            track.id,
            kind="object",
            label=track.label,
            score=track.score,
            start_s=start_s,
            end_s=end_s,
        )
    for number, relation in enumerate(graph.events):
        other: int | str = relation.subject if relation.object is None else relation.object
        if relation.object is None and relation.zone:
            network.add_node(other := f"zone {relation.zone}", kind="zone", label=relation.zone)
        values = {
            key: getattr(relation, key) for key in ("predicate", "kind", "score", "symmetric")
        }
        values |= dict(zip(("start_s", "end_s"), relation.seconds, strict=True))
        values |= {"zone": relation.zone} if relation.zone else {}
        network.add_edge(relation.subject, other, number, **values)
    return network
