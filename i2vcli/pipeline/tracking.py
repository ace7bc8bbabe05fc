"""One video through the tracker, from its start or from where an earlier run stopped."""

import logging
import math
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from i2vcli import backends
from i2vcli.documents import key_name
from i2vcli.graph.camera import STILL
from i2vcli.graph.model import Track, VideoInfo
from i2vcli.pipeline.bookmark import Bookmark
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.progress import progress

if TYPE_CHECKING:
    from i2vcli.video.decode import Video
    from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")


def _frames(
    video: "Video", start_s: float, end_s: float, bookmark: Bookmark | None
) -> Iterator["Frame"]:
    if bookmark and bookmark.state:
        frames = video.frames(float(bookmark.state["seconds"]), end_s)
        if (first := next(frames)).index == bookmark.state["index"]:
            log.info(f"{video.path}: going on from {first.seconds:.1f} s.")
            video.damaged |= bool(bookmark.state["damaged"])
            return chain([first], frames)
        bookmark.state = {}  # Its clock jumps, so the place cannot be found again.
    return video.frames(start_s, end_s)


def track_video(
    video: "Video",
    detector: backends.Detector,
    settings: InferSettings,
    bookmark: Bookmark | None = None,
) -> tuple[VideoInfo, list[Track]]:
    preset = PRESETS[settings.preset]
    # Whoever names a gap or a size gets it, and the preset's budget must not stretch or shrink it.
    exact = {"gap_s", "size"} & set(
        map(key_name, settings.tracker_options | settings.detector_options)
    )
    tracker: Any = backends.create(
        "trackers",
        settings.tracker,
        settings.tracker_options,
        gap_s=preset.gap_s,
        budget=None if exact else preset.budget,
        every=settings.every,
    )
    bookmark = bookmark if getattr(tracker, "resumes", False) else None
    end_s = settings.end or math.inf
    length_s = min(end_s, video.stated_s) - settings.start
    frames = _frames(video, settings.start, end_s, bookmark)
    with progress(video.path.name, length_s if length_s > 0 else None) as done:

        def shown() -> Iterator["Frame"]:
            for frame in frames:
                done(frame.seconds - settings.start)
                yield frame

        tracking = tracker.track(shown(), detector, **({"bookmark": bookmark} if bookmark else {}))
    if bookmark:
        bookmark.remove()
    info = video.info()
    if bookmark and bookmark.state:
        first = int(np.searchsorted(info.frame_times(), settings.start - 1e-6))
        info.analysed = (first, info.analysed[1])
    info.cuts = tracking.cuts
    if tracking.camera is not None:
        info.camera = np.tile(STILL, (info.frames, 1))
        # Rounded as the file is, so that rules give the same on the saved graph.
        shifts, turns = tracking.camera[:, :2].round(2), tracking.camera[:, 2:].round(5)
        info.camera[slice(*info.analysed)] = np.hstack([shifts, turns])
    if info.damaged:
        stated = f" of a stated {video.stated_s:.1f} s" if video.stated_s else ""
        log.warning(
            f"{video.path}: damaged or cut off. The graph covers the {info.frames} frames "
            f"that decode, {info.frame_times()[-1]:.1f} s{stated}."
        )
    return info, tracking.objects
