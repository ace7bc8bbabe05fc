"""From scores at a row's few views to scores at all its time steps."""

import numpy as np

from i2vcli.backends import Array, Objects, Pairs, RowViews

# A view speaks for this long each way. An object that does not move stays as it was seen.
REACH_S, STILL_SPEED = 5.0, 0.15


def smoothed(values: Array, positions: Array, reach: float) -> Array:
    """Each view's values (N, C), averaged with its neighbours' within about `reach` time steps."""
    total, weights = values.copy(), np.ones((len(values), 1), np.float32)
    for apart in range(1, min(len(values), 8)):
        nearness = np.exp(-0.5 * ((positions[apart:] - positions[:-apart]) / reach) ** 2)[:, None]
        total[apart:] += nearness * values[:-apart]
        total[:-apart] += nearness * values[apart:]
        weights[apart:] += nearness
        weights[:-apart] += nearness
    return total / weights


def fill_row(scores: Array, timelines: Objects | Pairs, seen: RowViews, values: Array) -> None:
    """Writes a row of `scores`: straight lines between its views, and 0 far from any."""
    positions = np.arange(timelines.starts[seen.row], timelines.ends[seen.row])
    if isinstance(timelines, Objects):
        speed = np.abs(timelines.velocity[positions])
    else:
        speed = np.abs(timelines.objects.velocity[timelines.subject[positions]])
    elapsed_s = np.cumsum(speed > STILL_SPEED) * timelines.clock.step_s
    seen_s = elapsed_s[seen.positions - positions[0]]
    nearest = np.interp(elapsed_s, seen_s, np.arange(len(seen_s))).round().astype(int)
    is_near = np.abs(elapsed_s - seen_s[nearest]) <= REACH_S
    scores[positions] = np.interp(positions, seen.positions, values) * is_near
