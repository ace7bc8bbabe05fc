"""Each object's place and motion at every step, with the camera's motion taken out."""

from bisect import bisect_right
from itertools import islice

import numpy as np

from i2vcli.boxes import Array, box_scale, centres, interpolated, sides
from i2vcli.errors import I2VError
from i2vcli.facts.ground import SLANT, foreshortening
from i2vcli.facts.timelines import Clock, Timelines, ranges
from i2vcli.graph.camera import PARALLAX_GRID, CameraPath, as_complex
from i2vcli.graph.model import SceneGraph, Track, VideoInfo
from i2vcli.vocabulary import own_label

MAX_STEPS_IN_ALL = 20_000_000  # 550 hours of objects in view.
# An object that is hidden for longer starts a new row: nothing is said of what was not seen.
MAX_HIDDEN_S = 1.0
# Speeds are averaged over this long each way: more calms box noise, and blurs starts and stops.
MOTION_REACH_S = 0.4
# Motion in depth, in sizes, for each size that the bottom edge drops and each unit of growth.
# Together they come to about 0.7 of the truth, both at eye level and from a rooftop.
DEPTH_PER_DROP, DEPTH_PER_GROWTH = 1.5, 2.0
# An edge this near the border (a share of the picture) is the picture's and not the object's.
BORDER = 0.006
AT_SHOT_EDGE_S, FOREVER = 0.3, 1e9


class Objects(Timelines):
    """Speeds are in sizes a second. A size is the root of the box's area."""

    def __init__(self, graph: SceneGraph, *, from_footage: bool = True) -> None:
        self.from_footage = from_footage
        self.video = video = graph.video
        clock = Clock(video)
        rows = [
            (track, seen) for track in graph.objects for seen in _stretches(track, video, clock)
        ]
        self.tracks = [track for track, _ in rows]
        self.labels = [track.label for track in self.tracks]
        self.kinds = [track.kind or track.label for track in self.tracks]  # As rules know each.
        frames = np.array([(seen[0], seen[-1] + 1) for _, seen in rows], int).reshape(-1, 2)
        steps = clock.step_ranges(frames)
        if np.diff(steps).sum() > MAX_STEPS_IN_ALL:
            raise I2VError("the tracks last over 550 hours in all. Use --start and --end.")
        super().__init__(clock, frames, steps)
        camera = None
        if video.camera is not None:
            camera = CameraPath(video.camera, video.width, video.height)
        sampled = [np.zeros((0, 12))]
        for (track, seen), (first, last) in zip(rows, steps, strict=True):
            every = np.arange(seen[0], seen[-1] + 1)
            boxes = interpolated(every, seen, track.boxes[seen - track.frames[0]])
            when = (np.arange(first, last) + 0.5) * clock.step_s
            middles = (clock.times[every] + clock.ends[every]) / 2
            sampled.append(interpolated(when, middles, _describe(boxes, every, video, camera)))
        columns = np.concatenate(sampled).T
        self.boxes = np.stack([self.averaged(edge, 0.1) for edge in columns[:4]], axis=1)
        self.width, self.height = np.maximum(sides(self.boxes), 1e-3).T
        self.x, self.y = centres(self.boxes).T
        self.size = np.sqrt(self.width * self.height)
        self.ground = self.averaged(columns[4], 0.2)  # Where it stands, even below the picture.
        across, drop, sink, wider, taller = (self.rate(c, MOTION_REACH_S) for c in columns[5:10])
        self.footing = columns[10]  # 1 while its bottom edge is within the picture.
        self.sweep = self.rate(columns[11], 2 * MOTION_REACH_S)  # The background's speed behind it.
        self.own_bottom, self.own_top = columns[6:8]  # How far each has sunk so far, in sizes.
        # Bending or turning changes one side; coming nearer changes both.
        growth = np.median([wider, taller, np.zeros(len(self))], axis=0)
        self.rise = -np.median([drop, sink, np.zeros(len(self))], axis=0)
        is_person = np.array([own_label(label) == "person" for label in self.labels], bool)
        whole = is_person[self.row] & (self.footing > 0.99) & (self.boxes[:, 1] > 1)
        self.foreshortening = foreshortening(
            self.height[whole], self.ground[whole], self.row[whole]
        )
        slanted = (self.foreshortening - 1) / (SLANT - 1)
        depth = drop + slanted * ((DEPTH_PER_DROP - 1) * drop + DEPTH_PER_GROWTH * growth)
        self.velocity = across + 1j * depth

    def company(self, position: int) -> tuple[Array, Array]:
        """The other rows that are in view at this position's time, and their positions then."""
        row = self.row[position]
        step = position - self.starts[row] + self.steps[row, 0]
        rows = np.flatnonzero((self.steps[:, 0] <= step) & (step < self.steps[:, 1]))
        rows = rows[rows != row]
        return rows, self.starts[rows] + step - self.steps[rows, 0]

    def prominence(self, position: int) -> float:
        """Its size, as a share of the largest of its kind that is in view."""
        kind, size = self.kinds[self.row[position]], self.size[position]
        others = zip(*self.company(position), strict=True)
        return float(
            size / max([size, *(self.size[at] for r, at in others if self.kinds[r] == kind)])
        )

    def time_to_edge(self, *, ahead: bool) -> Array:
        """Seconds since its track began, or until it ends. FOREVER if that is where a shot does."""
        video, times = self.video, self.clock.times
        edges = np.array([track.frames[ahead] for track in self.tracks], int)
        shots = times[np.array([*video.analysed, *video.cuts])]
        is_shots = np.abs(times[edges, None] - shots).min(axis=1) < AT_SHOT_EDGE_S
        now_s = (ranges(self.steps[:, 0], self.lengths) + 0.5) * self.clock.step_s
        return np.where(is_shots[self.row], FOREVER, np.abs(times[edges][self.row] - now_s))


def _stretches(track: Track, video: VideoInfo, clock: Clock) -> list[Array]:
    """The frames in which the object is seen, split at cuts and long absences."""
    seen = np.flatnonzero(track.visible) + track.frames[0]
    hidden_s = clock.times[seen[1:]] - clock.times[seen[:-1] + 1]
    shot = np.searchsorted(sorted(video.cuts), seen, side="right")
    breaks = np.flatnonzero((hidden_s > MAX_HIDDEN_S) | (np.diff(shot) != 0)) + 1
    return np.split(seen, breaks) if len(seen) else []


def _slips(video: VideoInfo, frames: Array, boxes: Array) -> Array:
    """How much faster than the whole background the ground under each box slides, as x + iy."""
    slips, grid = np.zeros(len(frames), complex), np.array(PARALLAX_GRID)
    first = bisect_right(
        video.parallax, frames[0] if len(frames) else 0, key=lambda one: one.frames[1]
    )
    feet = np.c_[boxes[:, 3] / video.height, centres(boxes)[:, 0] / video.width]
    cells = (feet * grid).astype(int).clip(0, grid - 1)
    for one in islice(video.parallax, first, None):
        if not (own := slice(*np.searchsorted(frames, one.frames))).start < len(frames):
            break
        slips[own] = as_complex(np.reshape(one.drift, (*grid, 2)))[*cells[own].T]
    return slips


def _describe(boxes: Array, frames: Array, video: VideoInfo, camera: CameraPath | None) -> Array:
    """For each frame: the box, the ground, and running totals of the object's own motion."""
    picture = box_scale((video.width, video.height))
    free = np.abs(boxes / picture - [0, 0, 1, 1]) > BORDER
    free[:, 2:] |= "size" in video.assumed  # Those borders were put where the boxes end.
    extent = np.maximum(sides(boxes), 1.0)
    moves, drift = np.diff(boxes, axis=0), np.zeros(len(boxes) - 1, complex)
    if camera is not None:
        rotation, translation = camera.rotation[frames[1:]], camera.translation[frames[1:]]
        drift = (rotation - 1) * (as_complex(centres(boxes[:-1])) - camera.centre) + translation
        drift += _slips(video, frames[1:], boxes[:-1])
        swell = (np.abs(rotation) - 1)[:, None] * extent[:-1] / 2
        moves -= np.tile(np.stack([drift.real, drift.imag], 1), 2) + np.hstack([-swell, swell])
    usable = free[1:] & free[:-1]
    whole = usable[:, :2] & usable[:, 2:]
    # An edge that the border cuts off moves as the opposite edge does.
    moves = np.where(usable, moves, np.roll(moves * usable, 2, axis=1))
    mean_extent = (extent[1:] + extent[:-1]) / 2
    left, top, right, bottom = moves.T / np.sqrt(mean_extent.prod(axis=1))
    growth = whole * (moves[:, 2:] - moves[:, :2]) / mean_extent
    own = np.column_stack([(left + right) / 2, bottom, top, growth])
    ground, in_full = boxes[:, 3], free.all(axis=1)
    if in_full.any():
        aspect = np.median(extent[in_full, 1] / extent[in_full, 0])
        reach = np.maximum(ground, boxes[:, 1] + extent[:, 0] * aspect)
        ground = np.where(free[:, 3], ground, reach)
    totals = np.cumsum(np.vstack([np.zeros(5), own]), axis=0)
    swept = np.cumsum(np.append(0, np.abs(drift) / np.sqrt(mean_extent.prod(axis=1))))
    return np.column_stack([boxes, ground, totals, free[:, 3], swept])
