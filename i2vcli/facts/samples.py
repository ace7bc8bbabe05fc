"""Pairs at a few moments a second: what a model of still pictures is shown of a video."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from i2vcli.facts.pairs import Pairs
from i2vcli.graph.boxes import Array
from i2vcli.video.provenance import video_fault

if TYPE_CHECKING:
    from i2vcli.video.frame import Frame

SAMPLE_STEPS = 5  # Twice a second: static relations change no faster, and each look costs.


class Samples:
    """Every row's first and last cell, and those between on one beat for all rows."""

    def __init__(self, pairs: Pairs, rows: Array) -> None:
        self.pairs = pairs
        cell, row, objects = np.arange(len(pairs)), pairs.row, pairs.objects
        on_beat = (cell - pairs.starts[row] + pairs.steps[row, 0]) % SAMPLE_STEPS == 0
        self.cells = np.flatnonzero(
            rows[row] & (on_beat | pairs.opens_row | (cell == pairs.ends[row] - 1))
        )
        own, other = pairs.subject[self.cells], pairs.object[self.cells]
        self.subjects, self.objects = objects.boxes[own], objects.boxes[other]
        self.labels = np.array(objects.labels)[objects.row[np.stack([own, other], axis=1)]]
        self.from_footage = objects.from_footage

    @property
    def has_pixels(self) -> bool:
        return not video_fault(self.pairs.objects.video)

    def __len__(self) -> int:
        return len(self.cells)

    def frames(self) -> Iterator[tuple["Frame", Array]]:
        """Decodes the sampled frames, each with the indices of its samples."""
        from i2vcli.video.decode import Video

        info = self.pairs.objects.video
        wanted = self.pairs.frame_ranges(self.cells, self.cells + 1)[:, 0]
        for frame in Video(Path(info.path or "")).frames_of(info, wanted.min(), wanted.max() + 1):
            if len(own := np.flatnonzero(wanted == frame.index)):
                yield frame, own
