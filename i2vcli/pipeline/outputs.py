"""Where graphs go: each to its own file, all to one file, or to stdout."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from i2vcli.backends import Exporter
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import in_pieces
from i2vcli.graph.embeddings import SUFFIX, Embeddings, embeddings_file, read_embeddings
from i2vcli.graph.io import read_graph
from i2vcli.graph.model import SceneGraph, VideoInfo
from i2vcli.graph.outline import VideoOutline, read_outline
from i2vcli.ownership import Origin, Output, OutputGuard
from i2vcli.video.provenance import video_fault

log = logging.getLogger("i2v")
STDOUT = "-"
GRAPH_SUFFIX = ".graph.json"


def origin_of(kind: str, video: VideoInfo | VideoOutline, file: Path) -> Origin:
    """Of something that is made from the graph or the tracks in `file`."""
    return Origin(kind, Path(video.path or file), video.digest)


def recognise_graph(file: Path) -> Origin | None:
    """The origin of a graph that i2v made, or of its embeddings, as the file itself tells it."""
    with suppress(I2VError):
        if file.name.endswith(SUFFIX):  # They do not say where their video lies.
            return Origin(SUFFIX, file, read_embeddings(file).digest)
        if file.suffix.lower() == ".json" and (outline := read_outline(file)).made_with.i2v:
            # Without a digest, the video that now lies at its path may be another one.
            is_known = outline.video.digest or not video_fault(
                read_graph(file, with_embeddings=False).video
            )
            kind = "edited graph" if outline.edits else GRAPH_SUFFIX  # No job makes such a one.
            return origin_of(kind, outline.video if is_known else VideoOutline(), file)
    return None


class Outputs:
    """`arguments` are the inputs as the call names them; `many`, whether they stand for several."""

    def __init__(
        self,
        exporter: Exporter,
        output: str | Path | None,
        guard: OutputGuard,
        arguments: Sequence[Path],
        *,
        many: bool,
    ) -> None:
        self.exporter, self.target, self.guard = exporter, Path(output or "."), guard
        self.to_stdout = str(output) == STDOUT
        is_file = self.target.suffix.lower() in (Path(f"x{exporter.suffix}").suffix, ".db")
        self.together = self.to_stdout or (many and exporter.holds_many and is_file)
        if many and self.together and not exporter.holds_many:
            raise UsageError("`-o -` takes one video in this format. Name a folder with -o.")
        names_folder = self.target.is_dir() or str(output).endswith(("/", os.sep))
        self.to_folder = not self.together and (many or names_folder)
        if self.to_folder and self.target.is_file():
            raise UsageError(
                f"{self.target}: is a file, but several graphs need a folder. Name one with -o."
            )
        self._held: dict[str, SceneGraph | None] = {}  # In the order of their claims.
        self._files: dict[str, Output] = {}
        self._joint: Output | None = None
        if self.together and not self.to_stdout:
            # By their folders, so that `*.graph.json` is the same input when it has grown.
            places = sorted({str((p if p.is_dir() else p.parent).resolve()) for p in arguments})
            origin = Origin(f"{exporter.suffix} of {places!a}", Path(places[0]))
            self._joint = guard.named(self.target, origin)

    def kind(self, name: str) -> str:
        suffix = self.exporter.suffix
        return suffix if suffix == GRAPH_SUFFIX else f"{suffix} of {name}"

    def claim(self, name: str, origin: Origin) -> None:
        """Settles where this video's output goes."""
        if self.to_folder:
            self._files[name] = self.guard.chosen(self.target, name, self.exporter.suffix, origin)
        elif self.together:
            self._held[name] = None
        else:
            self._files[name] = self.guard.named(self.target, origin)

    def path_for(self, name: str) -> Path | None:
        output = self._files.get(name, self._joint)
        return output.path if output else None

    def write(self, name: str, graph: SceneGraph) -> None:
        if self.together:
            self._held[name] = graph
        else:
            output = self._files[name]
            if self.exporter.suffix == GRAPH_SUFFIX and graph.embeddings:
                self._write_embeddings(graph.embeddings, output)
            output.write(self.exporter.export({name: graph}, output.path.parent))

    def _write_embeddings(self, embeddings: Embeddings, graph: Output) -> None:
        """They can be made again, so a file that is in their way costs no graph."""
        if graph.path.exists() and not graph.path.is_file():  # A device or a pipe.
            return
        try:
            file = self.guard.named(embeddings_file(graph.path), replace(graph.origin, kind=SUFFIX))
        except UsageError as error:
            log.warning(f"the embeddings are not kept: {error}")
        else:
            file.write(embeddings.to_bytes())

    def close(self) -> None:
        made = {name: graph for name, graph in self._held.items() if graph}
        if made and self._joint:
            self._joint.write(self.exporter.export(made, self.target.parent))
        elif made:
            sys.stdout.buffer.writelines(in_pieces(self.exporter.export(made, Path())))
