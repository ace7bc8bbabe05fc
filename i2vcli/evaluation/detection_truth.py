"""Pictures to score a detector on: labelled stills, or the frames of videos with true tracks."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from i2vcli.boxes import Array, clipped
from i2vcli.datasets.labels import NotPicturesError, check_pictures, read_annotations
from i2vcli.datasets.pixels import pixels_of
from i2vcli.errors import I2VError
from i2vcli.evaluation.tracking import DISTRACTORS
from i2vcli.files import files_in
from i2vcli.pictures import Faults
from i2vcli.progress import progress
from i2vcli.tracks.mot import MotRows, read_mot_rows, rows_of
from i2vcli.tracks.sources import is_mot, read_tracks, track_files
from i2vcli.video.container import VIDEO_SUFFIXES
from i2vcli.video.decode import Video
from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")
MIN_VISIBLE = 0.5  # Where the truth says so, an object that is less visible is ignored.


@dataclass
class Sampling:
    every: int
    start_s: float
    end_s: float


@dataclass
class TruePicture:
    frame: Frame
    labels: list[str]
    boxes: Array
    ignored: Array


def true_pictures(truth: Path, media: Path | None, sampling: Sampling) -> Iterator[TruePicture]:
    """`media` holds the pictures or videos, if they are not beside the labels."""
    try:
        labelled = read_annotations(truth, "val")[:: sampling.every]
    except NotPicturesError:
        yield from _frames(truth, media, sampling)
        return
    faults = Faults()
    pictures = [picture for picture in check_pictures(labelled, media, faults) if picture.path]
    faults.report()
    with progress("Detecting", len(pictures)) as done:
        for number, picture in enumerate(pictures):
            labels = picture.labels + [label for label, _ in picture.ignored]
            boxes = np.vstack([picture.boxes, *(box for _, box in picture.ignored)])
            ignored = np.arange(len(labels)) >= len(picture.labels)
            yield TruePicture(Frame.of(pixels_of(picture)), labels, boxes, ignored)
            done(number + 1)


def _video_of(name: str, file: Path, media: Path | None, alone: bool) -> Path | None:
    if media and media.is_file():
        return media if alone or media.stem == name else None
    own = file.absolute().parent
    for folder in [media] if media else [own, own.parent, own.parent / "videos"]:
        if found := [path for path in files_in(folder, VIDEO_SUFFIXES) if path.stem == name]:
            return found[0]
        if (folder / "img1").is_dir():  # MOTChallenge's folder of frames.
            return folder / "img1"
    return media if media and alone else None


def _frames(truth: Path, media: Path | None, sampling: Sampling) -> Iterator[TruePicture]:
    files, sequences, lacking = track_files(truth), [], 0
    for file in files:
        for name, graph in read_tracks(file).items():
            if path := _video_of(name, file, media, len(files) == 1):
                rows = read_mot_rows(file) if is_mot(file) else rows_of(graph.objects)
                sequences.append((path, graph.video.fps, rows, is_mot(file)))
            lacking += not path
    if not sequences:
        raise I2VError(f"{truth}: its video is not beside it. Name it with --pictures.")
    if lacking:
        log.warning(f"{lacking} of the labelled videos are not found, and are left out.")
    for path, fps, rows, labels_every_frame in sequences:
        video = Video(path, fps if path.is_dir() else None)
        with progress(path.name, min(video.stated_s, sampling.end_s) or None) as done:
            for count, frame in enumerate(video.frames(sampling.start_s, sampling.end_s)):
                own = rows[rows.frames == frame.index] if count % sampling.every == 0 else None
                if own and (
                    labels_every_frame or len(own.ids)
                ):  # VidVRD labels its videos only in places.
                    yield _true_frame(frame, own)
                done(frame.seconds)


def _true_frame(frame: Frame, rows: MotRows) -> TruePicture:
    distracts = np.isin(rows.labels, DISTRACTORS)
    ignored = distracts | (rows.flags == 0) | ((rows.visible >= 0) & (rows.visible < MIN_VISIBLE))
    labels = np.where(distracts, "person", rows.labels).tolist()
    return TruePicture(frame, labels, clipped(rows.boxes, *frame.size), ignored)
