"""How a run went, judged on the footage and without any label of it."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from i2v_plugins.adaptation.job import AdaptJob
from i2v_plugins.adaptation.tracking import track_clip
from i2v_plugins.adaptation.verdict import verdict
from i2vcli.backends import Detector, Report
from i2vcli.boxes import Array, iou
from i2vcli.datasets.classes import naming
from i2vcli.datasets.footage import spread
from i2vcli.errors import I2VError
from i2vcli.graph.model import seen_at
from i2vcli.pipeline.detectors import build_detector
from i2vcli.training.runs import store_report
from i2vcli.training.sheets import save_sheet
from i2vcli.video.frame import Frame, size_with_short_side
from i2vcli.video.render import draw_box

log = logging.getLogger("i2v")
COUNTED_FRAMES, SHOWN_FRAMES = 6, 3
PER_FRAME = "detections per frame"
# Against the start, a run has collapsed if it finds this many times fewer objects, or more.
COLLAPSE_FACTOR = 8.0
SOME, FLOOD = 0.5, 20.0  # Objects per frame: below the first a count is noise; the second is many.


def _counted(job: AdaptJob, detector: Detector, classes: list[int]) -> tuple[float, list[Array]]:
    counts, pictures = [], []
    for target in spread(job.footage.frames, COUNTED_FRAMES):
        frame = Frame.of(target.pixels())
        frame.size = size_with_short_side(frame.size, 400)
        found, pixels = detector.detect(frame), frame.rgb().copy()
        found = found[(found.scores >= detector.even_score) & np.isin(found.classes, classes)]
        for box, label, score in zip(found.boxes, found.classes, found.scores, strict=True):
            draw_box(pixels, box, f"{detector.labels[label]} {score:.2f}", int(label))
        counts.append(len(found.scores))
        pictures.append(pixels)
    return round(float(np.mean(counts)), 2), spread(pictures, SHOWN_FRAMES)


def _stability(job: AdaptJob, detector: Detector, classes: list[int]) -> dict[str, float]:
    clip = max(job.footage.clips, key=lambda clip: clip.end_s - clip.start_s)
    clip = replace(clip, end_s=min(clip.end_s, clip.start_s + job.settings.report_s))
    tracking = track_clip(clip, detector, classes=classes)
    tracks = tracking.tracks
    on_track: list[bool] = []
    for index, found in tracking.likely.items():
        _, boxes = seen_at(tracks, index)
        on_track += [any(overlaps >= 0.5) for overlaps in iou(found.boxes[:, None], boxes)]
    frames = max(tracking.likely) + 1 - min(tracking.likely)
    lengths = [track.visible.sum() / frames * (clip.end_s - clip.start_s) for track in tracks]
    return {
        "tracks": len(tracks),
        "mean track, s": round(float(np.mean(lengths or 0)), 2),
        "detections on a track, %": round(100 * float(np.mean(on_track or 0)), 1),
    }


def write_report(job: AdaptJob, detectors: Mapping[str, Detector]) -> Report:
    """Counts and draws what each detector finds, with the default detector beside them."""
    compared = dict(detectors)
    try:
        if job.settings.report_s:
            compared["default"] = build_detector(None, None, job.settings.device)
    except I2VError as error:
        log.warning(f"the report lacks the default detector: {error}")
    rows, sheet = {}, {}
    for name, detector in compared.items():
        class_of = naming(job.classes, {})
        classes = [number for number, label in enumerate(detector.labels) if class_of(label)]
        count, sheet[name] = _counted(job, detector, classes)
        rows[name] = {PER_FRAME: count} | (
            _stability(job, detector, classes) if job.settings.report_s else {}
        )
    save_sheet(sheet, job.folder / "detections.jpg")
    report: Report = {"run": str(job.folder), "classes": job.classes, "detectors": rows}
    if "default" in compared:
        report["verdict"] = verdict(job, compared["after"], compared["default"])
    return report


def check_not_collapsed(job: AdaptJob, report: Report) -> None:
    counts = {name: row[PER_FRAME] for name, row in report["detectors"].items()}
    before, after = counts.get("before", 0.0), counts["after"]
    fell = before >= SOME and after < before / COLLAPSE_FACTOR
    flooded = before >= SOME and after > max(before * COLLAPSE_FACTOR, FLOOD)
    report["collapsed"] = fell or flooded
    if report["collapsed"]:
        store_report(report, job.folder)
        raise I2VError(
            f"{job.folder}: collapsed, from {before:g} to {after:g} detections per frame, so its "
            "weights were not saved as a detector. Try a lower learning_rate in a new run."
        )
    if not after:
        log.warning(f"{job.folder}: finds nothing in the footage yet. Run it with more --steps.")
