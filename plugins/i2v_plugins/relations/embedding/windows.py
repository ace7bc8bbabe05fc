"""Stretches of a pair's time, as the sequences of embeddings that the LSTM reads."""

import numpy as np

from i2v_plugins.relations.embedding.samples import SAMPLE_STEPS, Samples
from i2vcli.backends import Array, ranges

SEQUENCE_LENGTH = 6
WINDOW_S, SHORTEST_S, WHOLE_S = 2.5, 0.9, 6.0


def windows(samples: Samples) -> tuple[Array, Array, Array]:
    """The starts, the ends and the samples (W, SEQUENCE_LENGTH) of overlapping windows.

    Each pair that lasts longer than a window is also read whole, up to WHOLE_S, as in the paper.
    """
    pairs, step = samples.pairs, samples.pairs.clock.steps
    lengths = np.minimum(pairs.lengths, max(step(WINDOW_S), 1))
    counts = -((lengths - pairs.lengths) // SAMPLE_STEPS) + 1
    counts *= (lengths >= step(SHORTEST_S)) & (np.diff(pairs.frames)[:, 0] > 1)
    rows = np.repeat(np.arange(len(counts)), counts)
    offsets = np.minimum(
        ranges(np.zeros_like(counts), counts) * SAMPLE_STEPS, (pairs.lengths - lengths)[rows]
    )
    whole = (counts > 1) & (pairs.lengths <= step(WHOLE_S))
    starts = np.append(pairs.starts[rows] + offsets, pairs.starts[whole])
    lengths = np.append(lengths[rows], pairs.lengths[whole])
    moments = starts[:, None] + np.linspace(0, 1, SEQUENCE_LENGTH) * (lengths[:, None] - 1)
    nearest = np.interp(moments, samples.positions, np.arange(len(samples))).round().astype(int)
    return starts, starts + lengths, nearest
