"""A compact timeline in plain text."""

from collections.abc import Iterable
from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.backends import SceneGraph


class TextExporter(OneVideoExporter):
    """What is in view and what happens, for a language model's prompt."""

    suffix = ".timeline.txt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        video, tracks = graph.video, graph.tracks_by_id()
        whole, *in_view = video.seconds([video.analysed, *(t.frames for t in graph.objects)])

        def span(seconds: Iterable[float]) -> str:
            return "-".join(f"{end:.1f}" for end in seconds)

        in_order = sorted(graph.events, key=lambda relation: relation.frames)
        lines = [
            f"Video {name}, {span(whole)}. Times are in seconds.",
            "Objects (in view):",
            *(f"{t.label} {t.id} ({span(s)})" for t, s in zip(graph.objects, in_view, strict=True)),
            "Events (confidence):",
            *(f"{span(r.seconds)} {' '.join(r.words(tracks))} ({r.score:.1f})" for r in in_order),
        ]
        return "".join(f"{one_line(line)}\n" for line in lines)
