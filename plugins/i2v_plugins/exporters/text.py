"""A short account of the clip, in plain text."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.backends import SCENE, Relation, SceneGraph, description, headlines, sentence

MAIN_EVENTS = 3


def _span(seconds: Iterable[float]) -> str:
    return " to ".join(f"{end:.1f}" for end in seconds) + " s"


class TextExporter(OneVideoExporter):
    """A short account of what happens, for a person or for a language model's prompt."""

    suffix = ".timeline.txt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        video, labels = graph.video, graph.labels_by_id()
        tracks = [track for track in graph.objects if track.label != SCENE]
        whole, *in_view = video.seconds([video.analysed, *(track.frames for track in tracks)])
        main = headlines(graph)[:MAIN_EVENTS]
        counts = Counter(track.label for track in tracks).most_common()

        def timeline(relations: list[Relation]) -> list[str]:
            in_order = sorted(relations, key=lambda relation: relation.frames)
            return [f"{_span(r.seconds)}: {sentence(r, labels)} ({r.score:.1f})." for r in in_order]

        opening = " ".join(f"{one[0].upper()}{one[1:]}." for one in main) or "No event was found."
        sections = {
            f"In view ({', '.join(f'{count} {label}' for label, count in counts)}):": [
                f"{_span(seconds)}: {description(track)}."
                for track, seconds in zip(tracks, in_view, strict=True)
            ],
            "What happens, in order, with how sure it is:": timeline(graph.relations),
            "This also holds:": timeline(graph.implied),
        }
        lines = [f"Video {name}, {_span(whole)}. {opening}"]
        for title, body in sections.items():
            lines += ["", title, *body] if body else []
        return "".join(f"{one_line(line)}\n" for line in lines)
