"""The default tracker. It links observations within a window of time that moves along."""

from dataclasses import dataclass, field

import numpy as np

from i2v_plugins.trackers.flow.cues import Evidence, path_overlaps
from i2v_plugins.trackers.flow.finish import is_duplicate, track_of
from i2v_plugins.trackers.flow.history import History
from i2v_plugins.trackers.flow.linking import MAX_GAP_S, Linker
from i2v_plugins.trackers.flow.tracklets import Tracklet, carry_on, joined, observed, since, thinned
from i2vcli.backends import Options, Segment, Track, Tracker, best_pairs, pack, unpack

HINDSIGHT_S = 4.0  # A link is settled once this much of what follows has been seen.
SETTLE_EVERY_S = 8.0
# Keyframes that are closer than this join by flow alone, within each stretch of STEP_S.
CLOSE_S, STEP_S, CLOSE_OVERLAP = 0.2, 0.5, 0.5
MOST_PARKED = 50  # So many hidden objects that stood still are waited for, however long.


@dataclass
class _Shot:
    labels: list[str]
    history: History
    settled_s: float
    window_start: int
    settled: list[Tracklet] = field(default_factory=list)  # They may yet go on.
    recent: list[Tracklet] = field(default_factory=list)  # Short ones, in order of time.


class FlowTracker(Tracker):
    """Carries boxes between keyframes by optical flow, and joins them across occlusions."""

    def __init__(self, options: Options) -> None:
        self.shot: _Shot | None = None

    def update(self, segment: Segment) -> list[Track]:
        ended, frame = self.finish() if segment.opens_shot else [], segment.keyframe
        if self.shot is None:
            self.shot = _Shot(list(segment.labels), History(frame.size), frame.seconds, frame.index)
        shot, history = self.shot, self.shot.history
        latest = [
            tracklet
            for tracklet in shot.recent
            if tracklet.observations[-1].keyframe == history.keyframes - 1
        ]
        new = observed(segment, history.keyframes)
        carry_on([tracklet.observations[-1] for tracklet in latest], segment)
        start_s, end_s = segment.times[[0, -1]]
        if latest and new and end_s - start_s < CLOSE_S and start_s // STEP_S == end_s // STEP_S:
            new = _left_after_joining(latest, new, frame.size)
        shot.recent += new
        history.add(segment)
        if frame.seconds - shot.settled_s >= HINDSIGHT_S + SETTLE_EVERY_S:
            ended += self._settle(shot, frame.seconds - HINDSIGHT_S)
        return ended

    def finish(self) -> list[Track]:
        tracks, self.shot = self.current(), None
        return tracks

    def current(self, since_frame: int = 0) -> list[Track]:
        if (shot := self.shot) is None:
            return []
        tracklets = (since(joined(own), since_frame) for own in self._linked(shot)[0])
        return _tracks(shot, list(filter(None, tracklets)), [])

    def checkpoint(self) -> bytes:
        return pack(self.shot)

    def restore(self, checkpoint: bytes) -> None:
        self.shot = unpack(checkpoint, _Shot)

    def _linked(self, shot: _Shot) -> tuple[list[list[Tracklet]], Evidence]:
        evidence = Evidence(shot.history, shot.window_start, shot.recent)
        groups = Linker(evidence).link(shot.settled, shot.recent)
        return groups, evidence

    def _settle(self, shot: _Shot, until_s: float) -> list[Track]:
        groups, evidence = self._linked(shot)
        old = (
            [tracklet for tracklet in own if tracklet.observations[-1].seconds < until_s]
            for own in groups
        )
        tracklets = [thinned(joined(own)) for own in old if own]
        tracklets.sort(key=lambda tracklet: -tracklet.observations[-1].seconds)
        is_over = np.array(
            [c.observations[-1].seconds < until_s - MAX_GAP_S for c in tracklets], bool
        )
        is_over[np.flatnonzero(is_over & evidence.stay_parked(tracklets))[:MOST_PARKED]] = False
        shot.settled = [
            tracklet for tracklet, over in zip(tracklets, is_over, strict=True) if not over
        ]
        shot.recent = [
            tracklet for tracklet in shot.recent if tracklet.observations[-1].seconds >= until_s
        ]
        shot.settled_s, shot.window_start = (
            until_s,
            shot.history.frame_before(until_s - 2 * MAX_GAP_S),
        )
        return _tracks(shot, [tracklets[index] for index in np.flatnonzero(is_over)], shot.settled)


def _left_after_joining(
    latest: list[Tracklet], new: list[Tracklet], size: tuple[int, int]
) -> list[Tracklet]:
    onward = np.array([tracklet.observations[-1].after.boxes for tracklet in latest])
    back = np.array([tracklet.observations[0].before.boxes for tracklet in new])
    overlaps = path_overlaps(onward[:, None], back, size)
    rows, columns = best_pairs(overlaps * (overlaps > CLOSE_OVERLAP))
    for row, column in zip(rows, columns, strict=True):
        vars(latest[row]).update(vars(joined([latest[row], new[column]])))
    return [tracklet for index, tracklet in enumerate(new) if index not in columns]


def _tracks(shot: _Shot, ended: list[Tracklet], going_on: list[Tracklet]) -> list[Track]:
    tracks, stronger = [], going_on.copy()
    for tracklet in sorted(ended, key=lambda tracklet: -tracklet.weight):
        is_new = not is_duplicate(tracklet, stronger)
        if is_new and (track := track_of(tracklet, shot.labels, shot.history)):
            tracks.append(track)
            stronger.append(tracklet)
    return tracks
