"""How steeply the camera looks down on the ground, from how people grow as they come nearer."""

import numpy as np

from i2vcli.boxes import Array

# At eye level or from a first floor, a size of drop in the picture is about this many in depth.
SLANT = 3.0
# A person's height changes by their height over the camera's, for each pixel that their feet drop.
# At a usual distance, of this many heights, that gives the angle.
USUAL_DISTANCE = 11.0
ENOUGH_TRAVEL = 30.0  # Summed squares of drops in heights, over time steps. Less is a guess.


def foreshortening(heights: Array, feet: Array, rows: Array) -> float:
    """From 1, seen from above, to SLANT. Each array has an entry for a person at a time step.

    Each is compared only with themself, so tall people and bystanders change nothing.
    """
    counts = np.bincount(rows).clip(1)
    usual = (np.bincount(rows, heights) / counts)[rows]
    growth, drop = heights / usual - 1, (feet - (np.bincount(rows, feet) / counts)[rows]) / usual
    if (travel := drop @ drop) < ENOUGH_TRAVEL:
        return SLANT
    return min(float(np.hypot(1, USUAL_DISTANCE * max(growth @ drop / travel, 0))), SLANT)
