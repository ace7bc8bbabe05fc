"""The folder of a camera's graphs."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from glob import escape
from pathlib import Path

from i2vcli.errors import I2VError
from i2vcli.files import file_stamps
from i2vcli.graph.io import write_graph
from i2vcli.graph.model import SceneGraph
from i2vcli.graph.outline import read_outline
from i2vcli.ownership import Origin, OutputGuard, numbered
from i2vcli.pipeline.outputs import GRAPH_SUFFIX

log = logging.getLogger("i2v")
LOOKED_BACK = 200  # Graphs, for the last id.
SPARE_IDS = 100  # A watcher that was killed had given out ids that no graph holds.


def free_name(folder: Path, stem: str, suffix: str) -> Path:
    return next(path for path in numbered(folder, stem, suffix) if not path.exists())


class Store:
    def __init__(self, folder: Path, source: str) -> None:
        self.folder, self.source, self.next_id = folder, source, 1
        self.ended: datetime | None = None  # When the last graph of an earlier watcher ends.
        self._latest: tuple[datetime, Path, object] | None = None
        OutputGuard([]).chosen(
            folder, source, GRAPH_SUFFIX, Origin("watch", folder)
        )  # Can it write?
        for file in sorted(folder.glob(f"{escape(source)}-*{GRAPH_SUFFIX}"))[:-LOOKED_BACK:-1]:
            with suppress(I2VError):
                outline = read_outline(file)
                if (video := outline.video).source == source and video.began:
                    length = timedelta(seconds=video.frame_times()[-1])
                    self.ended = self.ended or video.began + length
                    if last := max((track.id for track in outline.objects), default=0):
                        self.next_id = last + SPARE_IDS
                        break

    def save(self, graph: SceneGraph) -> None:
        """A graph is written again as it grows. A full disk must not end the events."""
        began = graph.video.began
        assert began
        earlier, file, stamp = self._latest or (None, None, None)
        if earlier != began or not (file and file.exists() and file_stamps([file]) == stamp):
            file = free_name(self.folder, f"{self.source}-{began:%Y%m%d-%H%M%S}", GRAPH_SUFFIX)
        try:
            write_graph(graph, file)
        except I2VError as error:
            log.warning(str(error))
        else:
            self._latest = began, file, file_stamps([file])
