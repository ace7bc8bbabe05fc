"""A compact timeline in plain text."""

from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.graph.model import SceneGraph


class TextExporter(OneVideoExporter):
    """What is in view and what happens, for a language model's prompt."""

    suffix = ".timeline.txt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        times, tracks = graph.video.frame_times(), graph.tracks_by_id()

        def span(frames: tuple[int, int]) -> str:
            return "-".join(f"{times[min(frame, len(times) - 1)]:.1f}" for frame in frames)

        in_order = sorted(graph.relations, key=lambda relation: relation.frames)
        lines = [
            f"Video {name}, {span(graph.video.analysed)}. Times are in seconds.",
            "Objects (in view):",
            *(f"{track.label} {track.id} ({span(track.frames)})" for track in graph.objects),
            "Events (confidence):",
            *(f"{span(r.frames)} {' '.join(r.words(tracks))} ({r.score:.1f})" for r in in_order),
        ]
        return "".join(f"{one_line(line)}\n" for line in lines)
