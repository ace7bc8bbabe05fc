"""The tracklets so far as plain arrays, and back."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from i2v_plugins.trackers.flow.tracklets import Piece, Tracklet, TrackletBuilder
from i2vcli.graph.boxes import Array


def _columns(tracklet: Tracklet) -> dict[str, Array]:
    pieces = {"in": tracklet.lead_in, "path": tracklet.path(), "out": tracklet.lead_out}
    return {name: np.column_stack([one.frames, one.boxes]) for name, one in pieces.items()} | {
        "scores": np.array(tracklet.scores),
        "votes": np.array(list(tracklet.votes.items())),
        "look": np.asarray(tracklet.look_sum),
        "motion": np.array([tracklet.shot, *tracklet.velocity]),
    }


def _tracklet(parts: Mapping[str, Array]) -> Tracklet:
    lead_in, path, lead_out = (
        Piece(parts[name][:, 0].astype(int), parts[name][:, 1:]) for name in ("in", "path", "out")
    )
    votes = Counter({int(label): weight for label, weight in parts["votes"].tolist()})
    shot, velocity = int(parts["motion"][0]), parts["motion"][1:]
    scores = parts["scores"].tolist()
    return Tracklet(shot, lead_in, lead_out, [path], scores, votes, parts["look"], velocity)


def snapshot(builder: TrackletBuilder, times: Sequence[float]) -> dict[str, Array]:
    numbers = {id(tracklet): number for number, tracklet in enumerate(builder.tracklets)}
    state = {
        "times": np.array(times),
        "camera": np.concatenate(builder.camera),
        "shots": np.array(builder.shot_starts),
        "open": np.array([numbers[id(tracklet)] for tracklet in builder.open], int),
    }
    rows = list(map(_columns, builder.tracklets))
    for name in rows[0] if rows else ():
        state[f"tracklets.{name}"] = np.concatenate([row[name] for row in rows])
        state[f"ends.{name}"] = np.cumsum([len(row[name]) for row in rows])
    return state


def restore(state: Mapping[str, Array]) -> tuple[TrackletBuilder, list[float]]:
    names = [key.removeprefix("ends.") for key in state if key.startswith("ends.")]
    columns = [np.split(state[f"tracklets.{n}"], state[f"ends.{n}"][:-1]) for n in names]
    builder = TrackletBuilder()
    rows = zip(*columns, strict=True)
    builder.tracklets = [_tracklet(dict(zip(names, row, strict=True))) for row in rows]
    builder.open = [builder.tracklets[number] for number in state["open"]]
    builder.camera, builder.shot_starts = [state["camera"]], state["shots"].tolist()
    return builder, state["times"].tolist()
