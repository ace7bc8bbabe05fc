"""Tunes the tracker's constants on the tuning frames, one at a time, and prints each change.

The sequences are also played at low frame rates, and from several first frames, since a single run
is decided by a few lucky links.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from common import parser, quiet, table
from tracking import TUNING

import i2vcli
from i2v_plugins.trackers.flow import cues, linking, paths, tracklets
from i2v_plugins.trackers.flow.tracker import FlowTracker
from i2vcli.backends import Segment, Track
from i2vcli.evaluation.tracking import tracking_scores
from i2vcli.evaluation.tracking_report import count_sequence
from i2vcli.perception.segments import segments
from i2vcli.perception.tracking import Tracking
from i2vcli.pipeline.tracking import build_tracking
from i2vcli.tracks.mot import MotRows, read_mot_rows, rows_of
from i2vcli.video.decode import Video

# For each sequence: the first frame, and every how many frames it is played.
PLAYS = {
    "TUD-Stadtmitte": [(0, 1), (6, 1), (3, 8), (0, 25)],
    "PETS09-S2L1": [(0, 1), (2, 1), (1, 7)],
    "MOT16-11": [(0, 1), (8, 1), (16, 1), (4, 10), (0, 30)],
}
# Each with its step. `other_class`, `alone` and `same_place` are set by hand: these sequences have
# no car that passes for a truck, no lone animal, and nothing parked.
WEIGHTS = {"bias": 0.6, "adjacent": 0.6, "overlap": 1.5, "miss": 0.3, "gap": 0.4, "growth": 0.3}
WEIGHTS |= {"likeness": 0.25, "sure_likeness": 0.2}
CONSTANTS = {
    (cues, "SLACK"): 0.06,
    (cues, "SLACK_PER_S"): 0.08,
    (cues, "UNKNOWN_SPEED"): 0.3,
    (tracklets, "MIN_SCORE"): 0.1,
    (paths, "MAX_FILLED_GAP_S"): 1.0,
    (paths, "SIZE_REACH_S"): 0.4,
}
LEAST_GAIN = 0.15  # A smaller one is chance.


@dataclass
class Recording:
    name: str
    stride: int
    truth: MotRows
    segments: list[Segment]


def record(videos: Path) -> Iterator[Recording]:
    pipeline = i2vcli.Pipeline(pixels=False)
    for name, plays in PLAYS.items():
        for first, stride in plays:
            video, end = Video(videos / name / f"{name}.mp4"), TUNING[name][1]
            played = islice(video.frames(), first, end, stride)
            frames = (replace(frame, index=index) for index, frame in enumerate(played))
            truth = read_mot_rows(videos / name / "gt.txt")
            truth = truth[np.isin(truth.frames, np.arange(first, end, stride))]
            truth.frames = (truth.frames - first) // stride
            runner, _ = build_tracking(pipeline.detectors, pipeline.settings, video.stated_s)
            runner.min_score = 0  # It is one of the constants.
            yield Recording(name, stride, truth, [one for one, _ in segments(frames, runner)])


def tracked(recording: Recording) -> list[Track]:
    tracker, tracking = FlowTracker(None), Tracking()
    for segment in recording.segments:
        tracking.add(segment, tracker)
    return [track for track in tracking.finish(tracker) if track.label == "person"]


def scores(recordings: list[Recording]) -> list[float]:
    """The mean of HOTA and IDF1: of each sequence at its own rate, and of all at low rates."""
    counts = {}
    for one in recordings:
        count = count_sequence(one.truth, rows_of(tracked(one)))
        counts.setdefault(one.name if one.stride == 1 else "low rates", []).append(count)
    pooled = (tracking_scores(counts[name]) for name in [*PLAYS, "low rates"])
    return [(one["HOTA"] + one["IDF1"]) / 2 for one in pooled]


def nudge(key: str | tuple[object, str], step: float) -> float:
    if isinstance(key, str):
        value = round(getattr(linking.WEIGHTS, key) + step, 2)
        linking.WEIGHTS = linking.WEIGHTS._replace(**{key: value})
    else:
        setattr(*key, value := round(getattr(*key) + step, 2))
    return value


def improvements(recordings: list[Recording]) -> Iterator[list[object]]:
    yield ["as shipped", "", *(best := scores(recordings))]
    for key, size in (WEIGHTS | CONSTANTS).items():
        for step in (size, -size):
            value, new = nudge(key, step), scores(recordings)
            if np.mean(new) > np.mean(best) + LEAST_GAIN:
                yield [key if isinstance(key, str) else key[1], f"{value}", *(best := new)]
                break
            nudge(key, -step)


def main() -> None:
    quiet()
    recordings = list(record(parser(__doc__).parse_args().data / "videos"))
    table(("constant", "new value", *PLAYS, "low rates"), improvements(recordings))


if __name__ == "__main__":
    main()
