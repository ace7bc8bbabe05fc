"""The prediction file of the VidVRD benchmark."""

from collections.abc import Mapping
from pathlib import Path

from pydantic_core import to_json

from i2vcli.backends import Exporter, SceneGraph, Track, vocabulary


class VidVrdExporter(Exporter):
    """VidVRD predictions: the best 200 relations of each video, in that benchmark's words."""

    suffix = ".vidvrd.json"
    needs_all_relations = True
    holds_many = True

    def export(self, graphs: Mapping[str, SceneGraph], folder: Path) -> str:
        # Joined as text, since the boxes of a whole benchmark as Python lists take gigabytes.
        results = (
            b"%b:%b" % (to_json(name), to_json(_rows(graph))) for name, graph in graphs.items()
        )
        return (b'{"version":"VERSION 1.0","results":{%b}}\n' % b",".join(results)).decode()


def _rows(graph: SceneGraph) -> list[dict[str, object]]:
    tracks: dict[int | None, Track] = dict(graph.tracks_by_id().items())
    return [
        {
            "triplet": triplet,
            "score": relation.score,
            "duration": relation.frames,
            "sub_traj": tracks[relation.subject].boxes_filled(*relation.frames).tolist(),
            "obj_traj": tracks[relation.object].boxes_filled(*relation.frames).tolist(),
        }
        for relation, triplet in vocabulary("vidvrd").triplets(graph)
    ]
