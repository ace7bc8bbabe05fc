"""The default tracker. It links observations within a window of time that moves along."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from i2v_plugins.trackers.flow.cues import Evidence, path_overlaps
from i2v_plugins.trackers.flow.finish import is_duplicate, track_of
from i2v_plugins.trackers.flow.history import History
from i2v_plugins.trackers.flow.linking import MAX_GAP_S, Group, Linker
from i2v_plugins.trackers.flow.paths import FLOW_AGREES
from i2v_plugins.trackers.flow.tracklets import (
    MIN_SCORE,
    Tracklet,
    carry_on,
    joined,
    observed,
    since,
    thinned,
)
from i2vcli.backends import Options, Segment, Track, Tracker, best_pairs, pack, unpack

HINDSIGHT_S = 4.0  # A link is settled once this much of what follows has been seen.
SETTLE_EVERY_S = 8.0
REVIEWED_LIVE_S = 1.5  # Until they are settled, older links stay as `current` made them.
# Keyframes that are closer than this join by flow alone, within each stretch of STEP_S.
CLOSE_S, STEP_S = 0.2, 0.5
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

    min_score = MIN_SCORE

    def __init__(self, options: Options) -> None:
        self.shot: _Shot | None = None
        self._provisional: list[Group] = []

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
        shot, self.shot, self._provisional = self.shot, None, []
        return _tracks(shot, list(map(joined, _linked(shot, _evidence(shot)))), []) if shot else []

    def current(self, since_frame: int = 0) -> list[Track]:
        if (shot := self.shot) is None:
            return []
        now_s = max(map(_end_s, shot.recent), default=0)
        doubtful = [one for one in shot.recent if _end_s(one) > now_s - REVIEWED_LIVE_S]
        self._provisional = _linked(shot, _evidence(shot), self._provisional, doubtful)
        tracklets = (since(joined(own), since_frame) for own in self._provisional)
        return _tracks(shot, list(filter(None, tracklets)), [])

    def checkpoint(self) -> bytes:
        return pack(self.shot)

    def restore(self, checkpoint: bytes) -> None:
        self.shot, self._provisional = unpack(checkpoint, _Shot), []

    def _settle(self, shot: _Shot, until_s: float) -> list[Track]:
        groups = _linked(shot, evidence := _evidence(shot))
        pasts = [[one for one in own if _end_s(one) < until_s] for own in groups]
        heads = [[thinned(joined(past))] if past else [] for past in pasts]
        tracklets = sorted(chain(*heads), key=_end_s, reverse=True)
        is_over = np.array([_end_s(one) < until_s - MAX_GAP_S for one in tracklets], bool)
        is_parked = evidence.stay_parked(tracklets)
        is_over[np.flatnonzero(is_over & is_parked)[:MOST_PARKED]] = False
        shot.settled = [
            tracklet for tracklet, over in zip(tracklets, is_over, strict=True) if not over
        ]
        shot.recent = [one for one in shot.recent if _end_s(one) >= until_s]
        shot.settled_s = until_s
        shot.window_start = shot.history.frame_before(until_s - 2 * MAX_GAP_S)
        self._provisional = [
            head + own[len(past) :]
            for own, past, head in zip(groups, pasts, heads, strict=True)
            if len(own) > len(past)
        ]
        return _tracks(shot, [tracklets[index] for index in np.flatnonzero(is_over)], shot.settled)


def _end_s(tracklet: Tracklet) -> float:
    return tracklet.observations[-1].seconds


def _evidence(shot: _Shot) -> Evidence:
    return Evidence(shot.history, shot.window_start, shot.recent)


def _linked(
    shot: _Shot,
    evidence: Evidence,
    groups: Sequence[Group] = (),
    doubtful: list[Tracklet] | None = None,
) -> list[Group]:
    """It goes on from these groups. By default, all links are made and reviewed anew."""
    grouped = set(map(id, chain(*groups)))
    single = [[one] for one in shot.settled + shot.recent if id(one) not in grouped]
    reviewed = shot.recent if doubtful is None else doubtful
    return Linker(evidence).link([*groups, *single], reviewed)


def _left_after_joining(
    latest: list[Tracklet], new: list[Tracklet], size: tuple[int, int]
) -> list[Tracklet]:
    onward = np.array([tracklet.observations[-1].after.boxes for tracklet in latest])
    back = np.array([tracklet.observations[0].before.boxes for tracklet in new])
    overlaps = path_overlaps(onward[:, None], back, size)
    rows, columns = best_pairs(overlaps * (overlaps > FLOW_AGREES))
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
