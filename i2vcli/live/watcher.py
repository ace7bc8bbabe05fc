"""One stream through the pipeline: frames go in one at a time, and events come out."""

import logging
import math
import time
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import UsageError
from i2vcli.graph.model import SceneGraph, Track
from i2vcli.live.clips import Clips
from i2vcli.live.events import Change, EventLog
from i2vcli.live.identities import Identities
from i2vcli.live.ledger import Ledger
from i2vcli.live.store import Store
from i2vcli.live.views import WaitingFrames, embed_views
from i2vcli.perception.keyframes import FLOW_STEP_S, Keyframe, KeyframePlanner
from i2vcli.perception.segments import Segmenter
from i2vcli.perception.shots import Shrinker
from i2vcli.perception.supervision import Trust
from i2vcli.pipeline.run import Pipeline
from i2vcli.pipeline.tracking import build_tracking
from i2vcli.validation import Parsed
from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")
Event = dict[str, Parsed]
GRAPH_S, SAVE_EVERY_S = 600.0, 40.0
UPDATE_EVERY_S, UPDATE_BEHIND_S = 0.45, 4.0
LEAST_WINDOW_S = 20.0  # Rules see this much of the past, or twice what the longest of them needs.
PAUSE_S = 2.0


class Watcher:
    """With a `folder`, it stores a graph for each `graph_s` seconds; and clips of the events that
    match the pattern `clips`. `began` is the clock time of second 0: by default, now."""

    def __init__(
        self,
        pipeline: Pipeline | None = None,
        folder: str | Path | None = None,
        *,
        name: str = "camera",
        clips: str | None = None,
        graph_s: float = GRAPH_S,
        began: datetime | None = None,
    ) -> None:
        if clips and folder is None:
            raise UsageError("clips need a folder to go to. Give one.")
        self.pipeline, self.name, self.graph_s = pipeline or Pipeline(), name, graph_s
        self.store = None if folder is None else Store(Path(folder), name)
        self._clips = Clips(clips, Path(folder or ""), name) if clips else None
        self.pipeline.load_models()
        self.began, self._started = (began or datetime.now()).astimezone(), time.monotonic()
        self.dropped = 0  # Frames since the graph began, for whoever drops them to count.
        self.is_behind = False  # Set it while frames wait, and it does less.
        self.is_overloaded = False  # Set it while many do, and it does the least.
        self._window_s = max(LEAST_WINDOW_S, 2 * self.pipeline.rules.longest_s)
        self._events = EventLog(self._window_s)
        self._ids = Identities(self.store.next_id if self.store else 1)
        self._ledger: Ledger | None = None
        self._latest: Frame | None = None
        self._waiting = WaitingFrames()
        self._gaps: list[tuple[float, float]] = []
        self._updated_s = self._saved_s = -math.inf
        self._is_paused = False
        self._trust = Trust()  # It outlasts each graph, which spares the teacher.
        self._restart()

    def push(self, picture: Array | Frame, seconds: float | None = None) -> list[Event]:
        """Takes RGB bytes (height, width, 3), and their time. By default that is the clock's."""
        if not isinstance(picture, Frame):
            if getattr(picture, "dtype", None) != np.uint8 or picture.shape[2:] != (3,):
                raise UsageError("a frame is an array of bytes: (height, width, 3), in RGB.")
            now_s = time.monotonic() - self._started if seconds is None else seconds
            picture = replace(Frame.of(picture.copy()), seconds=now_s)
        last = self._latest
        if last and picture.seconds - last.seconds < FLOW_STEP_S:
            return []
        events, self._ledger = list[Event](), self._ledger or Ledger(picture.size)
        if last and (picture.follows_pause or picture.seconds - last.seconds > self.pause_s):
            events = self.pause()
        if last and self._is_paused:
            self._gaps.append((last.seconds, picture.seconds))
        elif not last and self.store and self.store.ended:
            self._gaps.append(((self.store.ended - self.began).total_seconds(), picture.seconds))
        if last and picture.seconds - self.ledger.times[self.ledger.first] >= self.graph_s:
            events += self._next_graph()
        index = self._latest.index + 1 if self._latest else 0
        frame = replace(picture, index=index, size=self.ledger.size, follows_pause=self._is_paused)
        self._latest, self._is_paused = frame, False
        if self._clips:
            self._clips.add(frame)
        self._waiting.add(frame)
        keyframes = self._planner.add(self._shrinker.shrink(frame))
        self._track(keyframes)
        every_s = UPDATE_BEHIND_S if self.is_behind else UPDATE_EVERY_S
        if keyframes and frame.seconds - self._updated_s >= every_s:
            events += self._update()
        if keyframes and frame.seconds - self._saved_s >= SAVE_EVERY_S:
            self._save(self._current(0))
        return events

    def pause(self) -> list[Event]:
        """The stream has stopped for now. What holds ends, and the graph is stored."""
        if self._is_paused or not self._latest:
            return []
        self._is_paused = True
        self._track(self._planner.flush())
        events = self._update(must_embed=True) + self._told(self._events.finish())
        self._save(self._current(0))
        return events

    def close(self) -> list[Event]:
        events = self.pause()
        self._tell_of_students()
        if self._clips:
            self._clips.close()
        return events

    @property
    def ledger(self) -> Ledger:
        assert self._ledger
        return self._ledger

    @property
    def pause_s(self) -> float:
        """A longer wait for a frame is a gap. A slow camera has not paused between its frames."""
        steps_s = np.diff(self._ledger.times[-9:] if self._ledger else [])
        return max(PAUSE_S, 5 * float(np.median(steps_s))) if len(steps_s) else 10 * PAUSE_S

    def _restart(self) -> None:
        runner, self._tracker = build_tracking(self.pipeline.detectors, self.pipeline.settings)
        self._runner, self._shrinker, runner.attention.trust = runner, Shrinker(), self._trust
        self._segmenter = Segmenter(runner.detector.labels)
        self._planner = KeyframePlanner(runner.schedule, runner.attention)

    def _tell_of_students(self) -> None:
        if self._runner.students:
            log.info(f"{self.name}: {self._trust}.")

    def _track(self, keyframes: Sequence[Keyframe]) -> None:
        self._trust.is_hurried = self.is_overloaded
        for keyframe in keyframes:
            (detected,) = self._runner.run([keyframe])
            self.ledger.add(segment := self._segmenter.up_to(detected))
            self._waiting.has_changed |= not keyframe.unchanged
            if ended := self._tracker.update(segment):
                self._ids.assign(ended, have_ended=True)
                self.ledger.tracking.tracks += ended

    def _current(self, since_frame: int) -> list[Track]:
        self._ids.assign(tracks := self._tracker.current(since_frame))
        return tracks

    def _next_graph(self) -> list[Event]:
        """Perception starts afresh at the last frame, so that nothing grows without end."""
        self._track(self._planner.flush())
        events, current = self._update(must_embed=True), self._current(0)
        if not self._is_paused:
            self._save(current, is_last_frame_shared=True)
        self._gaps, self.dropped = self._gaps[-1:] if self._is_paused else [], 0
        ledger = self._ledger = self.ledger.following(current, self._window_s)
        going_on = (one for one in ledger.tracking.tracks if one.frames[1] > ledger.first)
        self._ids.known, self._ids.merged = {track.id: track for track in going_on}, {}
        self._tell_of_students()
        self._restart()
        assert self._latest
        self._latest = replace(self._latest, index=ledger.first)
        if self._is_paused:
            ledger.first += 1
        else:
            self._track(self._planner.add(self._shrinker.shrink(self._latest)))
        return events

    def _graph(self, current: Sequence[Track], first: int, end: int) -> SceneGraph:
        ledger = self.ledger
        graph = self.pipeline.new_graph(
            ledger.video(first, end), ledger.tracks(current, first, end)
        )
        graph.video.source, graph.video.began = self.name, self._clock(ledger.times[first])
        return graph

    def _related(self, current: Sequence[Track], first: int, end: int) -> SceneGraph:
        graph = self._graph(current, first, end)
        graph.embeddings = self.ledger.views(first, end)
        with self.pipeline.lock:
            self.pipeline.relate(graph, None, 0, rename=True)
        return graph

    def _embed(self, current: Sequence[Track]) -> None:
        ledger, end = self.ledger, len(self.ledger.times)
        is_seen = ledger.views(ledger.frame_at(ledger.times[-1] - LEAST_WINDOW_S / 2), end)
        frames = self._waiting.take(end, only_if_changed=bool(is_seen))
        if frames and not self.is_overloaded:
            graph = self._graph(current, frames[0].index, end)
            if views := embed_views(self.pipeline, graph, frames, is_behind=self.is_behind):
                ledger.embeddings.append(views)

    def _update(self, *, must_embed: bool = False) -> list[Event]:
        ledger = self.ledger
        now_s = self._updated_s = ledger.times[-1]
        current = self._current(first := ledger.frame_at(now_s - self._window_s))
        if must_embed or self._waiting.is_due(now_s):
            self._embed(current)
        graph = self._related(current, first, len(ledger.times))
        changes = list(self._events.update(graph, ledger.times[first], now_s, self._ids.merged))
        self._window = graph
        return self._told(changes)

    def _save(self, current: Sequence[Track], *, is_last_frame_shared: bool = False) -> None:
        ledger, self._saved_s = self.ledger, self.ledger.times[-1]
        if self.store and ledger.first < (end := len(ledger.times) - is_last_frame_shared):
            graph, start_s = self._related(current, ledger.first, end), ledger.times[ledger.first]
            graph.video.gaps = [
                (round(a - start_s, 2), round(b - start_s, 2)) for a, b in self._gaps
            ]
            graph.video.dropped = self.dropped
            self.store.save(graph)

    def _clock(self, seconds: float) -> datetime:
        return (self.began + timedelta(seconds=seconds)).astimezone()

    def _told(self, changes: Iterable[Change]) -> list[Event]:
        """Frames and seconds are those of the stored graph."""
        ledger, events = self.ledger, []
        for kind, one in changes:
            if self._clips and kind == "start":
                self._clips.consider(one, self._window, self._clock(one.start_s))
            span_s, relation = (one.start_s, one.end_s), one.relation
            first, end = (
                max(bisect_left(ledger.times, at - 1e-3) - ledger.first, 0) for at in span_s
            )
            start_s = ledger.times[min(ledger.first, len(ledger.times) - 1)]
            told = relation.model_dump(mode="json", exclude={"because": {"steps"}})
            told |= {"frames": [first, max(end, first + 1)]}
            told |= {"seconds": [round(at - start_s, 3) for at in span_s]}
            frame = relation.frames[0] if kind == "start" else relation.frames[1] - 1
            subject, other = (
                None if id is None else _described(one.tracks[id], frame)
                for id in (relation.subject, relation.object)
            )
            when = self._clock(span_s[kind == "end"]).isoformat(timespec="milliseconds")
            about = {"relation": told, "subject": subject, "object": other, "source": self.name}
            events.append({"event": kind, "time": when, **about})
        return events


def _described(track: Track, frame: int) -> dict[str, object]:
    box = track.boxes_filled(frame, frame + 1)[0].round(1).tolist()
    return {"id": track.id, "label": track.label, "box": box}
