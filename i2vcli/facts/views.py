"""Views: regions of frames that an image-text model has seen, and which objects they show.

A view belongs to no track. Which objects it shows follows from the boxes, so it stays valid when
tracks are edited or renamed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array, areas, centres, clipped, corner_boxes, covered, sides, union
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.facts.timelines import ranges
from i2vcli.graph.model import VideoInfo
from i2vcli.vectors import to_bytes, unit
from i2vcli.video.crops import CropRequest, Crops, ImageTextEmbedder, Region

# A view reaches this far beyond its box, as a share of the longer side: an action needs its props.
MARGIN = 0.2
MIN_ASPECT = 0.8  # The model sees a square, and a thin view would be stretched too far.
WHOLE_PICTURE = 0.5  # A view of more than this share takes all of it.
# A view shows an object if it holds this much of it, and is not over so many times too large.
MIN_HELD, MAX_OVERSIZE = 0.7, 2.5
MIN_SHARE_OF_LARGEST = 0.45  # Beside a much larger one of its label, an object is a bystander.


def view_around(boxes: Array, video: VideoInfo) -> Array:
    """The regions (N, 4) in which these boxes are best seen."""
    longer = sides(boxes).max(axis=-1, keepdims=True)
    extent = sides(boxes) + 2 * MARGIN * longer
    extent = np.maximum(extent, MIN_ASPECT * extent[..., ::-1])
    views = clipped(
        corner_boxes(np.concatenate([centres(boxes), extent], -1)), video.width, video.height
    )
    whole = np.array([0, 0, video.width, video.height])
    return np.where(areas(views)[..., None] > WHOLE_PICTURE * areas(whole), whole, views).round()


def shows(views: Array, boxes: Array, video: VideoInfo) -> Array:
    """Whether each view is a fair picture of its box."""
    held = covered(clipped(boxes, video.width, video.height), views) >= MIN_HELD
    return held & (areas(views) <= MAX_OVERSIZE * areas(view_around(boxes, video)))


def boxes_of(timelines: Objects | Pairs, positions: Array) -> Array:
    """An object's box, or the box round a pair."""
    if isinstance(timelines, Objects):
        return timelines.boxes[positions]
    first, second = (
        timelines.objects.boxes[own[positions]] for own in (timelines.subject, timelines.object)
    )
    return union(first, second)


@dataclass
class RowViews:
    """The views of one row, in order of time."""

    row: int
    positions: Array
    views: Array  # Indices into `Views.regions`.


class Views:
    """The views of one video: those that are stored, and those that are planned."""

    def __init__(self, embedder: ImageTextEmbedder, crops: Crops, video: VideoInfo) -> None:
        self.embedder, self.crops, self.video = embedder, crops, video
        self.regions: list[Region] = list(crops.known[embedder.key])

    @property
    def has_pixels(self) -> bool:
        """Whether it has views, or can get some. A camera's may be yet to come."""
        return bool(self.regions or self.crops.read_frames or self.video.source)

    def add(self, regions: Sequence[Region]) -> CropRequest:
        """Plans these views. They are embedded with the request, or else when first needed."""
        self.regions += regions
        return self._request(regions)

    def vectors(self, views: Array) -> Array:
        """(N, D), rounded as they are stored, so that a stored graph gives the same again."""
        found = self.crops.embeddings(self._request([self.regions[view] for view in views]))
        assert found is not None  # Views are planned only where there is a video.
        return unit(to_bytes(found.astype(np.float32)).astype(np.float32))

    def logits(self, vectors: Array, phrases: Sequence[str]) -> Array:
        """(N, P)."""
        return self.embedder.scale * vectors @ self.embedder.embed_text(phrases).T

    def of(self, timelines: Objects | Pairs) -> Iterator[RowViews]:
        """For each row that has any. A bystander in another's view has none from it."""
        table = np.array(self.regions, int).reshape(-1, 5)
        order = np.argsort(table[:, 0], kind="stable")
        first, end = np.searchsorted(table[order, 0], timelines.frames.T)
        views, rows = (
            order[ranges(first, end - first)],
            np.repeat(np.arange(len(first)), end - first),
        )
        positions = timelines.positions_at(rows, table[views, 0])
        boxes = boxes_of(timelines, positions)
        kept = shows(table[views, 1:], boxes, self.video)
        if isinstance(timelines, Objects):
            labels, label_of_row = np.unique(timelines.labels, return_inverse=True)
            rivals = views * len(labels) + label_of_row[rows]
            within = areas(boxes) * covered(boxes, table[views, 1:])
            largest = np.zeros(len(table) * len(labels))
            np.maximum.at(largest, rivals, within)
            kept &= within >= MIN_SHARE_OF_LARGEST * largest[rivals]
        views, rows, positions = views[kept], rows[kept], positions[kept]
        for own in (
            np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows)) + 1) if len(rows) else ()
        ):
            yield RowViews(int(rows[own[0]]), positions[own], views[own])

    def _request(self, regions: Sequence[Region]) -> CropRequest:
        table = np.array(regions, int).reshape(-1, 5)
        return CropRequest(self.embedder, table[:, 0], table[:, 1:])
