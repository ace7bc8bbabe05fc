"""Spends a budget of views: most on what is large, new or changing, little on what is still."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array, areas
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.facts.views import Views, boxes_of, shows, view_around
from i2vcli.video.crops import CropRequest, Region

MIN_PIXELS = 14  # A smaller object is a blur to the model.
# An object that changes this fast, in sizes a second, is fully active. Time in which it does not
# change counts for STILL, once it has been in view for SETTLED_S.
ACTIVE, STILL, SETTLED_S = 0.3, 0.02, 6.0
MIN_GAP_S = 0.4  # Of active time between two views of one thing.
ASKED_GAP_S = 0.7  # The same, for what a user's rule asks about. That has no other budget.
NEAR_GAP = 0.8  # In sizes. Two whose boxes are further apart do nothing together.


@dataclass
class Target:
    """One object or pair that wants views. Its arrays have an entry for each time step."""

    weight: float
    frames: Array
    boxes: Array
    active_s: Array  # The running total of time in which it changes.
    most: int

    def picks(self) -> Iterator[tuple[float, int, float]]:
        """Each view's worth, its time step, and how many frames from it another will do.

        Each halves the longest stretch that has none yet, so any number of them is well spread.
        """
        total_s = float(self.active_s[-1])
        for number in range(1, min(self.most, max(round(total_s / MIN_GAP_S), 1)) + 1):
            parts = 2 ** number.bit_length()
            share = (2 * int(f"{number:b}"[:0:-1] or "0", 2) + 1) / parts
            step = int(np.searchsorted(self.active_s, share * total_s))
            worth = self.weight * total_s**0.5 / number**0.7
            yield worth, step, np.ptp(self.frames) / parts / 2


def _activity(objects: Objects) -> Array:
    """From STILL to 1 for each time step."""
    reshaping = sum(
        np.abs(objects.rate(np.log(side), 0.2)) for side in (objects.width, objects.height)
    )
    age_s = (np.arange(len(objects)) - objects.starts[objects.row]) * objects.clock.step_s
    change = ((np.abs(objects.velocity) + reshaping) / ACTIVE).clip(STILL, 1)
    return np.where(age_s < SETTLED_S, 1, change)


def targets_of(timelines: Objects | Pairs, weights: Array, most: int = 1 << 30) -> Iterator[Target]:
    """For the rows with a weight. Each is then weighed by how large it is in the picture."""
    objects = timelines if isinstance(timelines, Objects) else timelines.objects
    activity = _activity(objects)
    for row in np.flatnonzero(weights):
        positions = np.arange(timelines.starts[row], timelines.ends[row])
        if isinstance(timelines, Objects):
            own, sizes = activity[positions], objects.size[positions]
        else:
            positions = positions[timelines.gap[positions] < NEAR_GAP]
            both = np.stack([timelines.subject[positions], timelines.object[positions]])
            own, sizes = activity[both].max(axis=0), objects.size[both].min(axis=0)
        if len(positions) and sizes.max() >= MIN_PIXELS:
            share = sizes.mean() / (objects.video.width * objects.video.height) ** 0.5
            frames = timelines.frame_ranges(positions, positions + 1)[:, 0]
            active_s = np.cumsum(own) * objects.clock.step_s
            yield Target(
                weights[row] * min(share, 0.5),
                frames,
                boxes_of(timelines, positions),
                active_s,
                most,
            )


def plan_views(views: Views, targets: Sequence[Target], budget: int) -> CropRequest:
    """Adds up to `budget` views. A target takes one that is already there if that will do."""
    known, new = sorted(views.regions), list[Region]()
    picks = [
        (-worth, number, step, reach)
        for number, target in enumerate(targets)
        for worth, step, reach in target.picks()
    ]
    for _, number, step, reach in sorted(picks):
        if budget <= 0:
            break
        target, frame = targets[number], int(targets[number].frames[step])
        near = known[
            bisect_left(known, (frame - reach,)) : bisect_left(known, (frame + reach + 1,))
        ]
        table = np.array(near, int).reshape(-1, 5)
        steps = np.searchsorted(target.frames, table[:, 0]).clip(max=len(target.frames) - 1)
        in_time = (table[:, 0] >= target.frames[0]) & (table[:, 0] <= target.frames[-1])
        is_served = (in_time & shows(table[:, 1:], target.boxes[steps], views.video)).any()
        region = (frame, *view_around(target.boxes[step], views.video).astype(int).tolist())
        if not is_served and areas(np.array(region[1:])) > 0:
            insort(known, region)
            new.append(region)
            budget -= 1
    return views.add(new)


def cover_rows(views: Views, timelines: Objects | Pairs, wanted: Array) -> CropRequest:
    """Views for the rows that a user's rule or model asks about, if the video is there."""
    targets = list(targets_of(timelines, wanted * 1.0)) if views.crops.read_frames else []
    for target in targets:
        target.most = 1 + int(target.active_s[-1] / ASKED_GAP_S)
    return plan_views(views, targets, sum(target.most for target in targets))
