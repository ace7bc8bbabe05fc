"""Labels that a detector makes for the footage."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from i2v_plugins.adaptation.background import foreground_boxes
from i2v_plugins.adaptation.tracking import TrackedClip, track_clip
from i2vcli.backends import Array, Detector, Track, box_scale, covered, iou, read_json, understood
from i2vcli.datasets.classes import naming
from i2vcli.datasets.footage import Clip, Footage
from i2vcli.files import write_text
from i2vcli.graph.model import seen_at
from i2vcli.perception.cleaning import calibrated
from i2vcli.progress import progress
from i2vcli.video.decode import Video

log = logging.getLogger("i2v")
# The tracker is told that the odds are this many times better, so that it keeps doubtful tracks.
# They are then ignored, where they would otherwise be taught as background.
LENIENCE = 3.0
SURE_TRACK = round(float(calibrated(np.array(0.5), 0.5, LENIENCE)), 2)  # A track at even odds.
FLICKER_S = 0.75  # One sighting makes a track of half a second.
ON_A_TRACK_IOU, EXPLAINED = 0.3, 0.3
Row = tuple[int, int, float, float, float, float]


class PseudoLabels(BaseModel):
    classes: list[str]
    rows: list[Row]  # The footage's frame, the class (-1 to ignore), and the box in fractions.

    @cached_property
    def table(self) -> Array:
        return np.array(sorted(self.rows)).reshape(-1, 6)

    def of(self, frame: int) -> tuple[Array, Array]:
        rows = self.table[slice(*np.searchsorted(self.table[:, 0], [frame, frame + 1]))]
        return rows[:, 2:], rows[:, 1].astype(np.int64)


def stored(path: Path, make: Callable[[], PseudoLabels]) -> PseudoLabels:
    if not path.is_file():
        write_text(path, make().model_dump_json())
    with understood(path, "from `i2v adapt`"):
        labels = PseudoLabels.model_validate(read_json(path))
    sure = int((labels.table[:, 1] >= 0).sum())
    log.info(f"{path.name}: {sure:,} boxes to learn, {len(labels.rows) - sure:,} to ignore.")
    return labels


def _lasting(tracking: TrackedClip, clip: Clip) -> Iterator[Track]:
    """The tracks that are no flicker. In a very short shot, half of it is long enough."""
    fps = Video(clip.path, clip.fps).fps
    shots = np.array([clip.start_s * fps, *tracking.cuts, clip.end_s * fps])
    for track in tracking.tracks:
        shot = np.searchsorted(tracking.cuts, track.frames[0], side="right")
        if track.visible.sum() >= min(FLICKER_S * fps, np.diff(shots)[shot] / 2):
            yield track


def _boxes(
    index: int, tracks: list[Track], tracking: TrackedClip
) -> Iterator[tuple[str, bool, Array]]:
    """A frame's boxes with their labels, and whether each is sure enough to learn from.

    Teaching a missed object as background does the most harm, so stray boxes are ignored.
    """
    tracks, boxes = seen_at(tracks, index)
    for track, box in zip(tracks, boxes, strict=True):
        yield track.label, track.score >= SURE_TRACK, box
    nearest = tracking.likely[min(tracking.likely, key=lambda keyframe: abs(keyframe - index))]
    for number, box in zip(nearest.classes, nearest.boxes, strict=True):
        if not (iou(box, boxes) > ON_A_TRACK_IOU).any():
            yield tracking.labels[number], False, box


def tracked(
    footage: Footage,
    detector: Detector,
    classes: Sequence[str] | None,
    leaving_out: Sequence[str] = (),
) -> PseudoLabels:
    """Tracking drops flickers, fills gaps and votes on labels. No `classes`: all that are found."""
    found: list[tuple[int, str | None, Array]] = []
    class_of = naming(classes or detector.labels, {})
    with progress("Labelling the footage", len(footage.clips)) as done:
        for number, clip in enumerate(footage.clips):
            tracking = track_clip(clip, detector, odds=LENIENCE)
            tracks = list(_lasting(tracking, clip))
            numbers = footage.numbers(number)
            moving = foreground_boxes([footage.frames[n] for n in numbers.values()])
            for (index, n), blobs in zip(numbers.items(), moving, strict=True):
                extent, seen = box_scale(footage.frames[n].video_size), []
                for label, sure, box in _boxes(index, tracks, tracking):
                    seen.append(box / extent)
                    if (name := class_of(label)) and name not in leaving_out:
                        found.append((n, name if sure else None, box / extent))
                # What moves and has no box may be a missed object, so it is not background.
                within = covered(blobs[:, None], np.reshape(seen, (-1, 4))).sum(axis=1)
                found += [(n, None, blob) for blob in blobs[within < EXPLAINED]]
            done(number + 1)
    names = list(classes or sorted({name for _, name, _ in found if name}))
    rows = [(n, names.index(name) if name else -1, *box.round(4)) for n, name, box in found]
    return PseudoLabels(classes=names, rows=rows)


def thresholded(footage: Footage, detector: Detector, min_score: float) -> PseudoLabels:
    """Each frame on its own: what self-training on still pictures does."""
    rows: list[tuple[float, ...]] = []
    with progress("Labelling the footage", len(footage.clips)) as done:
        for number, clip in enumerate(footage.clips):
            numbers = footage.numbers(number)
            for frame in (frame for frame in clip.frames() if frame.index in numbers):
                found = detector.detect(frame)
                found, n = found[found.scores >= min_score], numbers[frame.index]
                boxes = (found.boxes / box_scale(frame.size)).round(4)
                rows += [(n, label, *box) for label, box in zip(found.classes, boxes, strict=True)]
            done(number + 1)
    return PseudoLabels(classes=list(detector.labels), rows=rows)
