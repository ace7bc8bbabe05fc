"""WebVTT subtitles."""

import html
from pathlib import Path

from i2v_plugins.exporters.base import OneVideoExporter, one_line
from i2vcli.backends import SceneGraph


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


class WebVttExporter(OneVideoExporter):
    """Each relation as a subtitle, for any player."""

    suffix = ".vtt"

    def text(self, name: str, graph: SceneGraph, folder: Path) -> str:
        tracks, cues = graph.tracks_by_id(), ["WEBVTT\n"]
        for relation in sorted(graph.events, key=lambda relation: relation.frames):
            words = html.escape(one_line(" ".join(relation.words(tracks))), quote=False)
            # Players count from the start of the file, whose sound may begin before its pictures.
            times = (_stamp(seconds + graph.video.offset_s) for seconds in relation.seconds)
            cues.append(f"{' --> '.join(times)}\n{words}\n")
        return "\n".join(cues)
