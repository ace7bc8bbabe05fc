"""Pairs at a few moments a second: what a model of still pictures is shown of a video."""

import numpy as np

from i2vcli.backends import Array, Pairs

SAMPLE_STEPS = 5  # Twice a second: static relations change no faster, and each sample costs.


class Samples:
    """Every row's first and last time step, and those between on one beat for all rows."""

    def __init__(self, pairs: Pairs, rows: Array) -> None:
        self.pairs = pairs
        position, row, objects = np.arange(len(pairs)), pairs.row, pairs.objects
        on_beat = (position - pairs.starts[row] + pairs.steps[row, 0]) % SAMPLE_STEPS == 0
        self.positions = np.flatnonzero(
            rows[row] & (on_beat | pairs.opens_row | (position == pairs.ends[row] - 1))
        )
        own, other = pairs.subject[self.positions], pairs.object[self.positions]
        self.subjects, self.objects = objects.boxes[own], objects.boxes[other]
        self.labels = np.array(objects.labels)[objects.row[np.stack([own, other], axis=1)]]
        self.from_footage = objects.from_footage
        self.frames = pairs.frame_ranges(self.positions, self.positions + 1)[:, 0]

    def __len__(self) -> int:
        return len(self.positions)
