"""How alike two different objects look. In grey, all look more alike than in colour."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from i2v_plugins.trackers.flow.tracklets import Tracklet
from i2vcli.backends import EVEN_SCORE, Array, unit

# Until a video has shown it itself; and how many pairs that is worth.
USUAL_SIMILARITY, USUAL_SPREAD, USUAL_PAIRS = 0.4, 0.12, 30
OTHER_LIGHT = (0.15, 0.35)  # From here to there, looking different ceases to count.


def other_light(one: Array, other: Array) -> Array:
    """From 0 for the same light, to 1 for a flash or infrared."""
    return np.interp(np.abs(one - other).max(axis=-1), OTHER_LIGHT, [0, 1])


class Strangers:
    """Sure objects of one class that are in view at once."""

    def __init__(self, tracklets: Sequence[Tracklet]) -> None:
        by_keyframe: dict[int, list[Tracklet]] = defaultdict(list)
        for one in (one for one in tracklets if one.observations[0].score > EVEN_SCORE):
            by_keyframe[one.observations[0].keyframe].append(one)
        self._lights = np.reshape([own[0].light for own in by_keyframe.values()], (-1, 2))
        self._moments = np.reshape(list(map(_moments, by_keyframe.values())), (-1, 3))

    def similarity(self, lights: Array) -> tuple[Array, Array]:
        """Its mean and its spread, in each of these lights."""
        alike = 1 - other_light(lights[:, None], self._lights)
        pairs, sums, squares = (alike @ self._moments).T
        mean = sums / pairs.clip(1e-9)
        spread = (squares / pairs.clip(1e-9) - mean**2).clip(0) ** 0.5
        count = pairs / alike.sum(axis=1).clip(1)  # The same pairs come again and again.
        share = count / (count + USUAL_PAIRS)
        return (
            share * mean + (1 - share) * USUAL_SIMILARITY,
            share * spread + (1 - share) * USUAL_SPREAD,
        )


def _moments(together: Sequence[Tracklet]) -> Array:
    """The number of pairs, and the sums of their similarities and of their squares."""
    labels = np.array([one.label for one in together])
    embeddings = unit(np.array([one.embedding_sum for one in together]))
    found = (embeddings @ embeddings.T)[np.triu(labels[:, None] == labels, 1)]
    return (found[:, None] ** np.arange(3)).sum(axis=0)
