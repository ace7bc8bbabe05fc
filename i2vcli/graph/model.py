"""The scene graph, version 1. Frame ranges count from 0 and are half-open."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import compress
from statistics import mode
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    JsonValue,
    PrivateAttr,
    model_validator,
)
from pydantic_core import core_schema

from i2vcli.boxes import Array, interpolated
from i2vcli.graph.camera import PARALLAX_GRID
from i2vcli.graph.embeddings import Embeddings
from i2vcli.graph.ground import Ground
from i2vcli.graph.patterns import Query
from i2vcli.graph.rows import Row
from i2vcli.graph.timing import Timed
from i2vcli.names import canonical

if TYPE_CHECKING:
    import networkx

MAX_FRAMES = 20_000_000  # A week at 30 frames a second.
MAX_SIDE = 16_384
MAX_HIDDEN_FRAMES = 5_000_000  # Within the given tracks of one video. Each takes memory.
SCENE = "scene"  # The label of the whole picture, which acts where nothing else is tracked.
_HIDDEN = (np.nan,) * 4


def _to_array(rows: object, validate: core_schema.ValidatorFunctionWrapHandler) -> Array:
    if not isinstance(rows, np.ndarray):
        rows = [row or _HIDDEN for row in validate(rows)]
    return np.asarray(rows, dtype=float).reshape(-1, 4)


def _to_rows(array: Array) -> list[list[float] | None]:
    rows = array.tolist()
    for index in np.flatnonzero(np.isnan(array[:, 0])):
        rows[index] = None
    return rows


def _rows_schema(source: object, handler: object) -> core_schema.CoreSchema:
    number = core_schema.float_schema(allow_inf_nan=False, ge=-1e9, le=1e9)
    row = core_schema.list_schema(number, min_length=4, max_length=4)
    return core_schema.no_info_wrap_validator_function(
        _to_array,
        core_schema.list_schema(core_schema.nullable_schema(row)),
        serialization=core_schema.plain_serializer_function_ser_schema(_to_rows),
    )


# An (N, 4) array in Python, with NaN where the file has null.
Rows = Annotated[Array, GetPydanticSchema(_rows_schema)]
FrameNumber = Annotated[int, Field(ge=0, le=MAX_FRAMES)]
FrameRange = tuple[FrameNumber, FrameNumber]
Score = Annotated[float, Field(ge=0, le=1)]


def _optional(default: object, description: str) -> Any:
    """A key that is left out of the file while it is empty."""
    return Field(default, exclude_if=lambda value: not value, description=description)


class _Part(BaseModel):
    """Keys that a later release or a user adds are kept, so a graph stays whole."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False, defer_build=True)

    def __eq__(self, other: object) -> bool:  # Arrays have no one truth value.
        return type(other) is type(self) and self.model_dump() == other.model_dump()


class Parallax(_Part):
    """How much faster than `camera` says the background slid in each cell of a grid."""

    frames: FrameRange
    drift: list[float] = Field(
        min_length=2 * math.prod(PARALLAX_GRID),
        max_length=2 * math.prod(PARALLAX_GRID),
        description="dx and dy in pixels a frame, for 4 rows of 6 cells.",
    )


class VideoInfo(_Part, Timed):
    path: str | None = Field(None, description="In a file, relative to that file.")
    width: int = Field(gt=0, le=MAX_SIDE)
    height: int = Field(gt=0, le=MAX_SIDE)
    fps: float = Field(gt=0)
    frames: FrameNumber
    analysed: FrameRange
    damaged: bool = False
    cuts: list[FrameNumber] = Field([], description="The first frame of each new shot.")
    timestamps: list[float] | None = Field(None, description="Each frame's, if the rate varies.")
    camera: Rows | None = Field(
        None, description="For each frame, the background's [dx, dy, zoom, roll] since the last."
    )
    parallax: list[Parallax] = _optional([], "Where the camera itself travels.")
    digest: str | None = _optional(None, "Of the file's content, to know it again.")
    offset_s: float = _optional(0.0, "When a player shows the first frame.")
    assumed: list[Literal["fps", "size"]] = _optional([], "What the given tracks did not state.")
    began: datetime | None = _optional(None, "When its first frame was recorded.")
    ground: Ground | None = _optional(None, "From the rule files.")
    source: str | None = _optional(None, "The camera that `watch` saw. Its graphs share ids.")
    gaps: list[tuple[float, float]] = _optional([], "Seconds in which the camera was not there.")
    dropped: int = _optional(0, "Frames that `watch` had no time for.")

    @model_validator(mode="after")
    def _one_entry_for_each_frame(self) -> Self:
        for key, entries in (("timestamps", self.timestamps), ("camera", self.camera)):
            if entries is not None and len(entries) != self.frames:
                raise ValueError(f"{key} has {len(entries)} entries for {self.frames} frames")
        if self.timestamps and (np.diff(self.timestamps) < 0).any():
            raise ValueError("timestamps must not fall")
        if self.camera is not None and not (self.camera[:, 2] > 0).all():
            raise ValueError("each camera entry needs a zoom above 0")
        return self


class MadeWith(_Part):
    i2v: str | None = None
    detector: str | None = None
    rules: list[str] = Field([], description="Rule files given besides the shipped ones.")
    rule_texts: list[str] = _optional([], "What those files held, for `i2v edit`.")
    all_relations: bool = Field(False, description="The long ranked list, not the short one.")
    settings: dict[str, JsonValue] = {}
    fingerprint: str | None = _optional(None, "Of the inputs, in a batch.")


class Track(_Part):
    """One object, followed through the video."""

    id: int
    label: str
    score: Score = 1.0
    frames: FrameRange
    boxes: Rows = Field(description="[x1, y1, x2, y2] for each frame, or null while hidden.")
    kind: str | None = _optional(None, "The group that it looks like, if its label is in none.")
    detected_as: str | None = _optional(None, "The detector's label, if pixels gave a better one.")
    attributes: dict[str, str] = _optional({}, "How it looks, such as its colour.")

    @model_validator(mode="after")
    def _one_box_for_each_frame(self) -> Self:
        if len(self.boxes) != self.frames[1] - self.frames[0]:
            raise ValueError(f"object {self.id} has {len(self.boxes)} boxes for {self.frames}")
        if (self.boxes[:, 2:] < self.boxes[:, :2]).any():
            raise ValueError(f"object {self.id} has a reversed box. Use [x1, y1, x2, y2]")
        return self

    @property
    def visible(self) -> Array:
        return ~np.isnan(self.boxes[:, 0])

    def boxes_in(self, start: int, end: int) -> Array:
        """Boxes of the frames [start, end), with NaN where the object is not seen."""
        first, last = max(start, self.frames[0]), min(end, self.frames[1])
        if (first, last) == (start, end):
            return self.boxes[start - self.frames[0] : end - self.frames[0]]
        boxes = np.full((end - start, 4), np.nan)
        if first < last:
            boxes[first - start : last - start] = self.boxes_in(first, last)
        return boxes

    def boxes_filled(self, start: int, end: int) -> Array:
        """The same, with a straight line through the frames in which it is not seen."""
        boxes = self.boxes_in(start, end)
        if not np.isnan(boxes[:, 0]).any() or not self.visible.any():
            return boxes
        seen = np.flatnonzero(self.visible)
        return interpolated(np.arange(start, end), seen + self.frames[0], self.boxes[seen])

    @classmethod
    def from_frames(cls, frames: Array, boxes: Array, **fields: object) -> Self:
        """A track that is hidden in the frames between those given."""
        start, end = int(frames.min()), int(frames.max()) + 1
        if not 0 <= start < end <= MAX_FRAMES:
            raise ValueError(f"frames {start} to {end} are outside 0 to {MAX_FRAMES:,}")
        dense = np.full((end - start, 4), np.nan)
        dense[frames - start] = boxes
        return cls.model_validate({"frames": (start, end), "boxes": dense, **fields})


def check_spans(frames_by_track: Iterable[Sequence[int] | Array]) -> None:
    """Refuse a few boxes that lie millions of frames apart, before they are given memory."""
    hidden = sum(
        max(frames) - min(frames) - len(frames) for frames in frames_by_track if len(frames)
    )
    if hidden > MAX_HIDDEN_FRAMES:
        raise ValueError(
            f"its tracks skip over {MAX_HIDDEN_FRAMES:,} frames in all, as if frames were times"
        )


def seen_at(tracks: Iterable[Track], frame: int) -> tuple[list[Track], Array]:
    """The tracks that have a box in this frame, and those boxes (N, 4)."""
    there = [track for track in tracks if track.frames[0] <= frame < track.frames[1]]
    boxes = np.array([track.boxes[frame - track.frames[0]] for track in there]).reshape(-1, 4)
    seen = ~np.isnan(boxes[:, 0])
    return list(compress(there, seen)), boxes[seen]


class Evidence(_Part):
    fact: str
    frames: FrameRange
    score: Score


class Because(_Part):
    rule: str
    steps: list[Evidence] = []


class Relation(_Part):
    subject: int
    predicate: str
    object: int | None = None
    zone: str | None = _optional(None, "Of a relation that is about a zone.")
    direction: str | None = _optional(None, "Of a crossing: left, right, up or down.")
    symmetric: bool = _optional(False, "It holds the other way round too.")
    kind: Literal["static", "dynamic"]
    frames: FrameRange
    seconds: tuple[float, float]
    score: Score
    because: Because | None = None

    @property
    def parties(self) -> frozenset[int]:
        """The ids of its subject, and of its object if it has one."""
        return frozenset(id for id in (self.subject, self.object) if id is not None)

    def words(self, tracks: dict[int, Track]) -> tuple[str, str, str]:
        """Who, does what, and to whom or where: ("person 1", "pass", "car 2")."""
        labels = {id: tracks[id].label for id in self.parties}
        return Row.of("", self, labels).words()


class Edit(_Part):
    """One call of `i2v edit`, with what it takes to undo it."""

    changes: list[str]
    removed: list[Track] = []
    added: list[int] = []


class SceneGraph(_Part):
    """Tracked objects, and who does what to whom, when."""

    format: Literal["i2v-scene-graph"] = "i2v-scene-graph"
    version: Literal[1] = 1
    video: VideoInfo
    made_with: MadeWith = Field(default_factory=MadeWith)
    objects: list[Track] = []
    relations: list[Relation] = []
    implied: list[Relation] = _optional([], "What also holds, but another relation says better.")
    groups: dict[str, list[str]] = _optional({}, "Those of the user's rule files, for queries.")
    zones: dict[str, list[tuple[float, float]]] = _optional({}, "In fractions of the picture.")
    edits: list[Edit] = _optional([], "What has been put right by hand, in order.")
    _embeddings: Embeddings | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        ids = {track.id for track in self.objects}
        if len(ids) != len(self.objects):
            raise ValueError("two objects share an id. Give each its own")
        for track in self.objects:
            if track.frames[1] > self.video.frames:
                raise ValueError(f"object {track.id} outlasts the {self.video.frames} frames")
        for index, relation in enumerate(self.events):
            if relation.parties - ids:
                raise ValueError(f"relation {index} names an object that is not listed")
            if relation.frames[0] >= relation.frames[1]:
                raise ValueError(f"relation {index} must end after it starts")
        return self

    @property
    def embeddings(self) -> Embeddings | None:
        """What an image-text model saw of the video. They are stored in a file of their own."""
        return self._embeddings

    @embeddings.setter
    def embeddings(self, embeddings: Embeddings | None) -> None:
        self._embeddings = embeddings

    @property
    def events(self) -> list[Relation]:
        """Every relation, shown or implied. Queries, counts and exports use these."""
        return self.relations + self.implied

    def tracks_by_id(self) -> dict[int, Track]:
        return {track.id: track for track in self.objects}

    def labels_by_id(self) -> dict[int, str]:
        return {track.id: track.label for track in self.objects}

    def find(self, pattern: str = "*", **filters: float) -> list[Relation]:
        """As `i2v query`. Filters: min_score, min_duration, max_duration, start and end."""
        return [
            one if isinstance(one, Relation) else Relation(kind="static", **vars(one))
            for one in Query(pattern, **filters).matching(self)
        ]

    def at(self, seconds: float) -> Moment:
        """The frame that is shown then, with its boxes and relations. Outside the video, none."""
        frame = int(np.searchsorted(self.video.frame_times(), seconds + 1e-6, side="right")) - 1
        tracks, boxes = seen_at(self.objects, frame)
        return Moment(
            frame,
            {track.id: box for track, box in zip(tracks, boxes, strict=True)},
            [r for r in self.relations if r.frames[0] <= frame < r.frames[1]],
        )

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Objects by id, zones as "zone NAME", and an edge for each relation."""
        import networkx

        network = networkx.MultiDiGraph()
        spans = self.video.seconds([track.frames for track in self.objects]).round(3).tolist()
        for track, (start_s, end_s) in zip(self.objects, spans, strict=True):
            about = track.model_dump(include={"label", "score"})
            network.add_node(track.id, kind="object", **about, start_s=start_s, end_s=end_s)
        for number, relation in enumerate(self.events):
            other: int | str = relation.subject if relation.object is None else relation.object
            if relation.object is None and relation.zone:
                network.add_node(other := f"zone {relation.zone}", kind="zone", label=relation.zone)
            about = relation.model_dump(include={"predicate", "kind", "score", "zone"})
            about |= dict(zip(("start_s", "end_s"), relation.seconds, strict=True))
            network.add_edge(relation.subject, other, number, **about, symmetric=relation.symmetric)
        return network

    @classmethod
    def from_boxes(
        cls,
        rows: Iterable[tuple[int, int, str, Sequence[float]]],
        width: int,
        height: int,
        fps: float,
    ) -> Self:
        """Another tracker's output, as rows of (frame from 0, id, label, [x1, y1, x2, y2])."""
        by_id = defaultdict(list)
        for frame, id, label, box in rows:
            by_id[int(id)].append((int(frame), canonical(label), list(box)))
        check_spans([row[0] for row in own] for own in by_id.values())
        objects = []
        for id, own in by_id.items():
            frames, labels, boxes = zip(*own, strict=True)
            objects.append(
                Track.from_frames(np.array(frames), np.array(boxes), id=id, label=mode(labels))
            )
        count = max((track.frames[1] for track in objects), default=0)
        video = VideoInfo(width=width, height=height, fps=fps, frames=count, analysed=(0, count))
        return cls(video=video, objects=objects)


class Moment(NamedTuple):
    frame: int
    boxes: dict[int, Array]  # Of the objects that are in view, by id.
    relations: list[Relation]
