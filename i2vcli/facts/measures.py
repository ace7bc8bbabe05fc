"""Quantities that rules can put thresholds on. docs/rules.md gives their units."""

from collections.abc import Callable

import numpy as np

from i2vcli.boxes import Array, covered
from i2vcli.errors import I2VError
from i2vcli.facts.objects import FOREVER, MOTION_REACH_S, Objects
from i2vcli.facts.pairs import Pairs, pair_batches

# Slower than this, in sizes a second, a direction is mostly noise and counts for less.
DRIFT = 0.1
SWEEP_DOUBT = 0.5  # This share of the background's speed may pass for an object's own.
COMPANY_SIZES = 7.0
TRAFFIC_SPEED = 0.3  # As for the fact `moving`.
# How far before and after a moment `side change` looks.
SIDE_CHANGE_REACH_S = 1.0
PARTING_REACH_S = 1.5
ON_THE_GROUND = ("km/h", "metres")
TURN_REACH_S, JUMP_REACH_S = 1.2, 0.4


def _cosine(first: Array, second: Array, slack: float) -> Array:
    """Of the angle between two complex vectors; it shrinks to 0 as either gets short."""
    lengths = np.hypot(np.abs(first), slack) * np.hypot(np.abs(second), slack)
    return (first * second.conj()).real / lengths


def _duration(objects: Objects) -> Array:
    """How long it stays in view. A still picture is no glimpse."""
    lengths_s = objects.lengths * objects.clock.step_s
    return np.where(objects.video.frames == 1, FOREVER, lengths_s)[objects.row]


def _sure_speed(objects: Objects) -> Array:
    """What a camera follows stays put in the picture, so its motion is no error of the camera's."""
    slide = np.hypot(*(objects.rate(axis, 2 * MOTION_REACH_S) for axis in (objects.x, objects.y)))
    doubt = np.minimum(objects.sweep, 2 * slide / objects.size)
    return np.abs(objects.velocity) - SWEEP_DOUBT * doubt


def _stature(objects: Objects) -> Array:
    aspect = objects.height / objects.width
    return aspect / np.maximum.reduceat(objects.averaged(aspect, 0.5), objects.starts)[objects.row]


def _restlessness(objects: Objects) -> Array:
    change = objects.rate(np.log(objects.height / objects.width), 0.2)
    return objects.averaged(np.abs(change), 1.0)


def _straightness(objects: Objects) -> Array:
    parts = (objects.velocity.real, objects.velocity.imag, np.abs(objects.velocity))
    across, along, speed = (objects.averaged(part, 3.0) for part in parts)
    return np.hypot(across, along) / (speed + DRIFT / 2)


def _turning(objects: Objects) -> Array:
    """0 on a straight course, 0.5 at a right angle, and 1 where it turns back."""
    before, after = (objects.velocity[own] for own in objects.neighbours(TURN_REACH_S))
    is_going = np.minimum(np.abs(before), np.abs(after)) > 2 * TRAFFIC_SPEED
    return (1 - _cosine(before, after, DRIFT)) / 2 * is_going


def _lift(objects: Objects) -> Array:
    """How much higher its top and its bottom both are than just before and just after."""
    edges, ends = (objects.own_top, objects.own_bottom), objects.neighbours(JUMP_REACH_S)
    return np.min([edge[end] - edge for edge in edges for end in ends], axis=0)


def _alike_nearby(objects: Objects, counts: Array) -> Array:
    """How many others of each object's label are near. Only the time steps in `counts` count."""
    labels, count = np.array(objects.labels), np.zeros(len(objects))
    for pairs in pair_batches(objects):
        alike = (labels[pairs.subject_rows] == labels[pairs.object_rows])[pairs.row]
        near = counts[pairs.object] & (np.abs(pairs.offset) < COMPANY_SIZES)
        np.add.at(count, pairs.subject[alike & near], 1)
    return objects.averaged(count, 2.0)


def _on_the_ground(objects: Objects) -> Array:
    """Where each stands, as x + iy in metres."""
    if (ground := objects.video.ground) is None:
        raise I2VError('metres and km/h need a scale. Add "ground:" to the rules, and infer again.')
    feet = objects.x / objects.video.width + 1j * objects.ground / objects.video.height
    return ground.places(feet)


def _km_h(objects: Objects) -> Array:
    """0 above the horizon."""
    places, (before, after) = _on_the_ground(objects), objects.neighbours(2 * MOTION_REACH_S)
    elapsed_s = np.maximum(after - before, 1) * objects.clock.step_s
    return np.nan_to_num(3.6 * np.abs(places[after] - places[before]) / elapsed_s)


def _metres(pairs: Pairs) -> Array:
    places = _on_the_ground(pairs.objects)
    return np.nan_to_num(np.abs(places[pairs.subject] - places[pairs.object]), nan=FOREVER)


def _side_change(pairs: Pairs) -> Array:
    before, after = pairs.neighbours(SIDE_CHANGE_REACH_S)
    return -_cosine(pairs.offset[before], pairs.offset[after], 0.3)


def _velocity(pairs: Pairs) -> Array:
    """The subject's, in the pair's mean size."""
    return (pairs.objects.velocity * pairs.objects.size)[pairs.subject] / pairs.size


def _both(function: Callable[[Array, Array], Array]) -> Callable[[Pairs], Array]:
    return lambda pairs: function(velocity := _velocity(pairs), pairs.swapped(velocity))


OBJECT_MEASURES: dict[str, Callable[[Objects], Array]] = {
    "speed": lambda o: np.abs(o.velocity),
    "km/h": _km_h,
    "sure speed": _sure_speed,
    "sweep": lambda o: o.sweep,
    "duration": _duration,
    "pace": lambda o: o.averaged(np.abs(o.velocity), 1.5),
    "straightness": _straightness,
    "company": lambda o: _alike_nearby(o, np.ones(len(o), bool)),
    "traffic": lambda o: _alike_nearby(o, np.abs(o.velocity) > TRAFFIC_SPEED),
    "turning": _turning,
    "lift": _lift,
    "sinking": lambda o: o.rate(o.own_top - o.own_bottom, 0.3),
    "footing": lambda o: o.footing,
    "time in view": lambda o: o.time_to_edge(ahead=False),
    "time left": lambda o: o.time_to_edge(ahead=True),
    "rise": lambda o: o.rise,
    "aspect": lambda o: o.height / o.width,
    "stature": _stature,
    "restlessness": _restlessness,
    "size": lambda o: o.size / np.sqrt(o.video.width * o.video.height),
    "pixels": lambda o: o.size,
}

PAIR_MEASURES: dict[str, Callable[[Pairs], Array]] = {
    "distance": lambda p: np.abs(p.offset),
    "metres": _metres,
    "gap": lambda p: p.gap,
    "rightward": lambda p: p.offset.real,
    "upward": lambda p: -p.difference(p.objects.y),
    "nearer": lambda p: p.difference(p.objects.ground),
    "headroom": lambda p: -p.difference(p.objects.boxes[:, 1]),
    "overlap": lambda p: covered(p.objects.boxes[p.subject], p.objects.boxes[p.object]),
    "size ratio": lambda p: p.ratio(p.objects.size),
    "height ratio": lambda p: p.ratio(p.objects.height),
    "closing speed": lambda p: -p.rate(np.abs(p.offset), MOTION_REACH_S),
    "relative speed": lambda p: np.hypot(
        p.rate(p.offset.real, 2 * MOTION_REACH_S), p.rate(p.offset.imag, 2 * MOTION_REACH_S) / 2
    ),
    "parting speed": lambda p: np.hypot(
        p.rate(p.offset.real, PARTING_REACH_S), p.rate(p.offset.imag, PARTING_REACH_S) / 2
    ),
    "joint speed": _both(lambda own, other: np.abs(own + other) / 2),
    "heading": lambda p: _cosine(_velocity(p), -p.offset, DRIFT),
    "lead": lambda p: _cosine(_velocity(p), p.offset, DRIFT) * np.abs(p.offset),
    "alignment": _both(lambda own, other: _cosine(own, other, DRIFT)),
    "speed ratio": _both(lambda own, other: (np.abs(own) + DRIFT) / (np.abs(other) + DRIFT)),
    "side change": _side_change,
}


def over(values: Array, threshold: float, soft: float) -> Array:
    """0.5 at the threshold, 0.73 at `soft` above it, and on toward 1."""
    return 0.5 + 0.5 * np.tanh((values - threshold) * (0.5 / soft))


def under(values: Array, threshold: float, soft: float) -> Array:
    return over(-values, -threshold, soft)
