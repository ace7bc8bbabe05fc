"""The sound of a stretch of video, for those who ask for it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from i2vcli.video.container import open_container

SAMPLE_RATE = 48_000
RESTART_S = 0.25  # A clock that steps back this far belongs to the next of two joined recordings.


def has_sound(path: Path) -> bool:
    if path.is_dir():
        return False
    with open_container(path) as container:
        return bool(container.streams.audio)


def sound_between(path: Path, start_s: float, end_s: float) -> Iterator[av.AudioFrame]:
    """Stereo samples, timed from `start_s`. Both times are a player's."""
    with open_container(path) as container, suppress(av.FFmpegError, IndexError):
        resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        shift_s, reached_s = -(container.start_time or 0) / av.time_base, 0.0
        for decoded in container.decode(audio=0):
            at_s = reached_s if decoded.time is None else decoded.time + shift_s
            if at_s < reached_s - RESTART_S:
                shift_s, at_s = shift_s + reached_s - at_s, reached_s
            reached_s = at_s + decoded.samples / decoded.sample_rate
            if at_s >= end_s:
                return
            position = round((at_s - start_s) * SAMPLE_RATE)
            for part in resampler.resample(decoded) if reached_s > start_s else ():
                room = round((end_s - start_s) * SAMPLE_RATE) - position
                samples = part.to_ndarray()[:, max(-position, 0) : max(room, 0)]
                if samples.size:
                    kept = av.AudioFrame.from_ndarray(
                        np.ascontiguousarray(samples, np.float32), "fltp"
                    )
                    kept.sample_rate, kept.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
                    kept.pts = max(position, 0)
                    yield kept
                position += part.samples
