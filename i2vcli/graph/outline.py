"""A graph file without its boxes. They are most of the file, and queries need none."""

from datetime import datetime
from pathlib import Path

import msgspec

from i2vcli.errors import I2VError
from i2vcli.files import read_text
from i2vcli.graph.io import own_bytes, read_graph, video_path
from i2vcli.graph.model import MAX_FRAMES
from i2vcli.graph.timing import Timed


class VideoOutline(msgspec.Struct, Timed):
    width: int = 1
    height: int = 1
    fps: float = 1.0
    frames: int = 0
    cuts: list[int] = []
    timestamps: list[float] | None = None
    path: str | None = None
    digest: str | None = None
    source: str | None = None
    began: datetime | None = None


class MadeWithOutline(msgspec.Struct):
    i2v: str | None = None
    fingerprint: str | None = None


class TrackOutline(msgspec.Struct):
    id: int
    label: str
    frames: tuple[int, int]
    score: float = 1.0
    kind: str | None = None
    attributes: dict[str, str] = {}


class RelationOutline(msgspec.Struct):
    subject: int
    predicate: str
    frames: tuple[int, int]
    seconds: tuple[float, float]
    score: float
    object: int | None = None
    zone: str | None = None
    symmetric: bool = False


class Outline(msgspec.Struct):
    format: str
    version: int
    video: VideoOutline
    made_with: MadeWithOutline = msgspec.field(default_factory=MadeWithOutline)
    objects: list[TrackOutline] = []
    relations: list[RelationOutline] = []
    implied: list[RelationOutline] = []
    groups: dict[str, list[str]] = {}
    edits: list[msgspec.Raw] = []

    @property
    def events(self) -> list[RelationOutline]:
        return self.relations + self.implied

    def is_sound(self) -> bool:
        named = {id for relation in self.events for id in (relation.subject, relation.object)}
        listed = {None, *(track.id for track in self.objects)}
        video, is_graph = self.video, (self.format, self.version) == ("i2v-scene-graph", 1)
        is_timed = video.fps > 0 and len(video.timestamps or range(video.frames)) == video.frames
        return is_graph and is_timed and video.frames <= MAX_FRAMES and named <= listed


def read_outline(path: Path) -> Outline:
    try:
        outline = msgspec.json.decode(
            own_bytes(path) or read_text(path), type=Outline, strict=False
        )
        if outline.is_sound():
            outline.video.path = video_path(outline.video.path, path)
            return outline
    except msgspec.MsgspecError, RecursionError:
        pass
    read_graph(path)  # The whole reader names the fault.
    raise I2VError(f"{path}: not an i2v scene graph. Make one with `i2v infer`.")
