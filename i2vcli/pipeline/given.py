"""Tracks that come from a file and not from the detector."""

import logging
from pathlib import Path

import numpy as np

from i2vcli.errors import I2VError
from i2vcli.graph.model import SceneGraph, Track, VideoInfo
from i2vcli.tracks.mot import rows_of

log = logging.getLogger("i2v")
MAX_OUTSIDE = 0.1  # True tracks may run on a little after their object has left the picture.


def fitted_to(given: SceneGraph, size: tuple[int, int], video: Path) -> list[Track]:
    """The tracks in this video's pixels. Those of a larger or smaller copy of it are scaled."""
    info, tracks = given.video, given.objects
    scale = np.divide(size, (info.width, info.height))
    if "size" not in info.assumed and scale[0] != 1 and abs(scale[0] / scale[1] - 1) < 0.02:
        log.info(f"The tracks are for {info.width} × {info.height} pixels, and are scaled to fit.")
        factors = np.tile(scale, 2)
        tracks = [t.model_copy(update={"boxes": (t.boxes * factors).round(1)}) for t in tracks]
    boxes = rows_of(tracks).boxes
    outside = (boxes[:, :2] >= size).any(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)
    if outside.sum() > MAX_OUTSIDE * len(boxes):
        raise I2VError(
            f"{video}: {outside.sum():,} of the {len(boxes):,} given boxes lie outside its "
            f"{size[0]} × {size[1]} pixels. Give their own video, or their size in seqinfo.ini."
        )
    return tracks


def point_out_assumptions(info: VideoInfo, fps: float | None, *, has_zones: bool) -> None:
    """Says what a file of tracks left unsaid, and what stands in for it."""
    assumed = []
    if "fps" in info.assumed and not fps:
        assumed.append(f"{info.fps:g} frames a second")
    if "size" in info.assumed:
        assumed.append(f"a picture of {info.width} × {info.height}, which just holds the boxes")
    if assumed:
        misplaces_zones = has_zones and "size" in info.assumed
        log.log(
            logging.WARNING if misplaces_zones else logging.INFO,
            f"Assuming {', and '.join(assumed)}. To set that, give the video or a seqinfo.ini.",
        )


def retimed(info: VideoInfo, fps: float | None, start_s: float, end_s: float) -> VideoInfo:
    video = info.model_copy()
    if fps:
        video.fps, video.timestamps = fps, None
        video.assumed = [name for name in info.assumed if name != "fps"]
    start, end = np.searchsorted(video.frame_times()[:-1], [start_s - 1e-6, end_s - 1e-6]).tolist()
    video.analysed = (max(start, video.analysed[0]), min(end, video.analysed[1]))
    return video
