"""One video through perception and the tracker, from its start or from a checkpoint."""

import logging
import math
from collections.abc import Iterable, Iterator
from itertools import islice

from i2vcli import registry
from i2vcli.backends import Embedder, Tracker
from i2vcli.config import checked
from i2vcli.graph.model import Track, VideoInfo
from i2vcli.perception.checkpoints import CheckpointFile
from i2vcli.perception.detection import DetectorRunner
from i2vcli.perception.schedule import Schedule
from i2vcli.perception.segments import segments
from i2vcli.perception.tracking import Tracking, follow_background
from i2vcli.pipeline.detectors import Detectors
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.progress import progress
from i2vcli.validation import key_name
from i2vcli.video.decode import Video
from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")


def build_tracking(
    detectors: Detectors, settings: InferSettings, length_s: float = math.inf
) -> tuple[DetectorRunner, Tracker]:
    """For one video. `tracker_options` holds the schedule's keys as well as the tracker's own."""
    preset = PRESETS[settings.preset]
    options = {key_name(key): value for key, value in settings.tracker_options.items()}
    # Whoever names a gap or a size gets it, and the preset's budget must not stretch or shrink it.
    exact = "gap_s" in options or "size" in map(key_name, settings.detector_options)
    values: dict[str, object] = {"gap_s": preset.gap_s, "every": settings.every}
    values["budget"] = None if exact else preset.budget
    values |= {key: options.pop(key) for key in Schedule.model_fields if key in options}
    embedder = registry.create(Embedder, settings.appearance)
    schedule = checked(Schedule, values)
    if values["budget"] == preset.budget and preset.generous:
        schedule = schedule.for_length(length_s)
    tracker = registry.create(Tracker, settings.tracker, options)
    main, students, wanted = detectors
    return DetectorRunner(main, embedder, schedule, students, wanted, tracker.min_score), tracker


def _length_s(video: Video, settings: InferSettings) -> float:
    return min(settings.end or math.inf, video.stated_s) - settings.start


def _with_progress(
    video: Video, frames: Iterable[Frame], settings: InferSettings
) -> Iterator[Frame]:
    length_s = _length_s(video, settings)
    with progress(video.path.name, length_s if length_s > 0 else None) as done:
        for frame in frames:
            done(frame.seconds - settings.start)
            yield frame


def _described(video: Video, tracking: Tracking) -> VideoInfo:
    info = tracking.added_to(video.info())
    if info.damaged:
        stated = f" of a stated {video.stated_s:.1f} s" if video.stated_s else ""
        log.warning(
            f"{video.path}: damaged or cut off. The graph covers the {info.frames} frames "
            f"that decode, {info.frame_times()[-1]:.1f} s{stated}."
        )
    return info


def track_video(
    video: Video, detectors: Detectors, settings: InferSettings, fingerprint: str
) -> tuple[VideoInfo, list[Track]]:
    runner, tracker = build_tracking(detectors, settings, _length_s(video, settings))
    file, tracking, end_s = CheckpointFile(fingerprint), Tracking(), settings.end or math.inf
    resumed = file.load()
    frames = video.frames(resumed.seconds if resumed else settings.start, end_s)
    if resumed:
        log.info(f"{video.path}: going on from {resumed.seconds:.1f} s.")
        tracker.restore(resumed.tracker)
        tracking, video.damaged = resumed.tracking(), resumed.damaged
        runner.attention = resumed.attention
    usual_change = resumed.usual_change if resumed else 0.0
    parts = segments(_with_progress(video, frames, settings), runner, usual_change)
    # A resumed run opens on a keyframe that the tracker already has.
    for segment, detected in islice(parts, 1 if resumed else 0, None):
        tracking.add(segment, tracker)
        file.save_if_due(detected, tracking, tracker, damaged=video.damaged)
    file.remove()
    if runner.students:
        log.info(f"{video.path}: {runner.attention.trust}.")
    return _described(video, tracking), tracking.finish(tracker)


def describe_video(video: Video, given: list[Track], settings: InferSettings) -> VideoInfo:
    """The video of given tracks, with its cuts and its camera's motion."""
    frames = video.frames(settings.start, settings.end or math.inf)
    return _described(video, follow_background(_with_progress(video, frames, settings), given))
