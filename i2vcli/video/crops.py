"""Embeddings of regions of a video's frames, from one pass over it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array
from i2vcli.plugin import Plugin
from i2vcli.video.frame import Frame

Region = tuple[int, ...]  # A frame's number, and a box in whole pixels.
FrameReader = Callable[[Sequence[int]], Iterator[Frame]]


class Embedder(Plugin):
    """Describes regions of a frame as vectors."""

    group = "embedders"
    key: str = ""  # Embedders with the same key give the same vectors.

    def embed(self, frame: Frame, boxes: Array) -> Array:
        """(N, D) for boxes (N, 4) in the frame's pixels."""
        raise NotImplementedError


class ImageTextEmbedder(Embedder):
    """Puts pictures and phrases in one space, as vectors whose length is about 1."""

    scale: float  # Turns a cosine into a logit.

    def load(self) -> None:
        """Fetches and prepares whatever `embed` needs. A failure here stops a whole batch."""

    def embed_text(self, phrases: Sequence[str]) -> Array:
        """(N, D)."""
        raise NotImplementedError

    def ordinary(self) -> Array:
        """(1 + K, D): the mean embedding of ordinary pictures, and their K main deviations from it.

        A probe that is shown only a few pictures learns from this what all the others are like.
        """
        raise NotImplementedError


@dataclass
class CropRequest:
    embedder: Embedder
    frames: Array  # (N,)
    boxes: Array  # (N, 4)

    def regions(self) -> list[Region]:
        return list(map(tuple, np.c_[self.frames, self.boxes].round().astype(int).tolist()))


class Crops:
    """Keeps each region's embedding, so that no pixel is read twice.

    `read_frames` gives the frames of these rising numbers. It is None if there is no video.
    """

    def __init__(self, read_frames: FrameReader | None = None) -> None:
        self.read_frames = read_frames
        self.known: dict[str, dict[Region, Array]] = defaultdict(dict)  # By the embedder's key.

    def fetch(self, requests: Iterable[CropRequest]) -> None:
        """Embeds whatever is not known yet."""
        missing: dict[int, dict[str, dict[Region, None]]] = defaultdict(lambda: defaultdict(dict))
        embedders = {}
        for request in requests if self.read_frames else ():
            embedders[key := request.embedder.key] = request.embedder
            for region in request.regions():
                if region not in self.known[key]:
                    missing[region[0]][key][region] = None
        for frame in self.read_frames(sorted(missing)) if self.read_frames and missing else ():
            for key, regions in missing[frame.index].items():
                vectors = embedders[key].embed(frame, np.array(list(regions), float)[:, 1:])
                self.known[key].update(zip(regions, vectors.astype(np.float16), strict=True))

    def embeddings(self, request: CropRequest) -> Array | None:
        """(N, D), or None if that needs a video that is not there."""
        self.fetch([request])
        known, regions = self.known[request.embedder.key], request.regions()
        if not all(region in known for region in regions):
            return None
        return np.array([known[region] for region in regions])
