"""Random scenes of two actors, for teaching the LSTM and for showing that a rule can fire."""

from collections.abc import Sequence

import numpy as np

from i2vcli.graph.model import SceneGraph, Track
from i2vcli.rcb.examples import staged
from i2vcli.rcb.model import Actor

SCENE_S = 4.0


def _actor(random: np.random.Generator, label: str, meeting: complex, shape: float) -> Actor:
    """It goes straight, or stands, or does one after the other, somewhere near the meeting."""
    size = np.exp(random.normal(0.2, 0.4))
    aspect = np.exp(random.normal(np.log(shape), 0.25))
    course = random.normal(0, 1.0) + 1j * random.normal(0, 0.15)
    paces = size * random.choice([0, 1, 2.5], p=[0.4, 0.45, 0.15]) * (random.random(2) < 0.85)
    middle = meeting + size * (random.normal(0, 1.2) + 1j * random.normal(0, 0.25))
    points = middle + course * SCENE_S / 2 * np.array([-paces[0], 0, paces[1]])
    return Actor(
        label=label,
        size=(size / np.sqrt(aspect), size * np.sqrt(aspect)),
        path=[(point.real, point.imag) for point in points],
    )


def random_scenes(cast: Sequence[tuple[str, float]], count: int, seed: int) -> SceneGraph:
    """One graph of `count` scenes in turn. `cast` holds labels, each with its height over width."""
    random, tracks = np.random.default_rng(seed), list[Track]()
    for scene in range(count):
        first = int(random.integers(len(cast)))
        second = first if random.random() < 0.5 else int(random.integers(len(cast)))
        graph = staged(
            [_actor(random, cast[i][0], 8 + 6j, cast[i][1]) for i in (first, second)], SCENE_S
        )
        frames = graph.video.frames
        for track in graph.objects:
            track.id, track.frames = len(tracks), (scene * frames, (scene + 1) * frames)
            tracks.append(track)
    total = count * frames
    return SceneGraph(
        video=graph.video.model_copy(update={"frames": total, "analysed": (0, total)}),
        objects=tracks,
    )
