"""The pipeline: decode, detect, track, and reason."""

import logging
import math
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from i2vcli import __version__, backends
from i2vcli.config import checked, load_settings
from i2vcli.documents import Document
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.graph.camera import STILL
from i2vcli.graph.model import MadeWith, SceneGraph, Track, VideoInfo
from i2vcli.graph.sources import read_one
from i2vcli.pipeline.given import GivenBoxes, cut_to, retimed
from i2vcli.pipeline.learned import LearnedFacts
from i2vcli.pipeline.relations import find_relations
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.progress import progress
from i2vcli.rcb.loading import load_rules
from i2vcli.rcb.vocabulary import own_label

if TYPE_CHECKING:
    from i2vcli.video.decode import Video
    from i2vcli.video.frame import Frame

log = logging.getLogger("i2v")
AnyPath = str | os.PathLike[str]


class Pipeline:
    """Loads rules and models once, for any number of videos. Takes the keys of a config."""

    def __init__(self, config: AnyPath | None = None, **settings: Any) -> None:
        values = load_settings(InferSettings, "infer", Path(config) if config else None, settings)
        self.settings = checked(InferSettings, values)
        self.exporter: backends.Exporter = backends.create("exporters", self.settings.format)
        self.settings.all_relations |= self.exporter.needs_all_relations
        self.learned = LearnedFacts(self.settings.model)
        self.rules = load_rules(self.settings.rules, self.learned.predicates)
        if made := self.learned.own_rules(self.rules):
            document = Document(self.settings.model or Path(), {"rules": made})
            self.rules = load_rules(self.settings.rules, made=document)
        self.reasoners = [backends.create("reasoners", name) for name in self.settings.reasoner]
        self._warned: set[str] = set()

    @cached_property
    def detector(self) -> backends.Detector:
        settings = self.settings
        name = backends.detector_for(settings.detector)
        detector: backends.Detector = backends.create(
            "detectors",
            name,
            settings.detector_options,
            model=None if name == settings.detector else settings.detector,
            size=PRESETS[settings.preset][0],
            device=settings.device,
            classes=settings.classes,
        )
        for label in settings.classes or ():
            if not any(self.rules.accepts([label], known) for known in detector.labels):
                raise UsageError(
                    f'{settings.detector} has no class "{label}". {suggest(label, detector.labels)}'
                )
        self.point_out_labels(detector.labels, "the detector cannot give")
        return detector

    def infer(
        self, video: AnyPath | None = None, tracks: AnyPath | SceneGraph | None = None
    ) -> SceneGraph:
        """The scene graph of a video, or of given tracks, or of tracks in their video."""
        settings = self.settings
        if isinstance(tracks, str | os.PathLike):
            tracks = read_one(Path(tracks))
        if tracks is not None:
            info, objects = self._given(tracks, video)
        elif video is not None:
            info, objects = self._tracked(self._open(video), None)
        else:
            raise UsageError("give a video, or tracks. For example: i2v infer street.mp4")
        made_with = MadeWith(
            i2v=__version__,
            detector=settings.detector if tracks is None else tracks.made_with.detector,
            rules=[path.name for path in settings.rules],
            all_relations=settings.all_relations,
            settings=settings.model_dump(
                mode="json", exclude_defaults=True, exclude={"detector", "rules", "all_relations"}
            ),
        )
        objects = [track for track in objects if self.rules.accepts(settings.classes, track.label)]
        graph = SceneGraph(video=info, made_with=made_with, objects=objects)
        graph.relations = find_relations(
            graph, self.rules, self.reasoners, self.learned, settings.all_relations
        )
        return graph

    def point_out_labels(self, labels: Collection[str], cause: str) -> None:
        self.learned.point_out_labels(labels)
        for entry, role, name in self.rules.unmet_labels(labels):
            if (key := f"{entry.where((role,))}{name}") not in self._warned:
                self._warned.add(key)
                known = [*map(own_label, labels), *self.rules.groups.keys() - {name}]
                log.warning(
                    f'{entry.where((role,))}: rule "{entry.name}" asks for "{name}", '
                    f"which {cause}. {suggest(name, known)}"
                )

    def point_out_unknown_labels(self) -> None:
        """Without loading a detector: labels that the shipped rules have never heard of."""
        groups = load_rules().groups
        known = {
            "person",
            *(label for labels in groups.values() for label in labels),
        } - groups.keys()
        self.point_out_labels(known, "the default detector cannot give")

    def _open(self, path: AnyPath) -> "Video":
        from i2vcli.video.decode import Video  # Given tracks need no codecs.

        return Video(Path(path), self.settings.fps)

    def _given(self, tracks: SceneGraph, video: AnyPath | None) -> tuple[VideoInfo, list[Track]]:
        settings = self.settings
        self.point_out_labels({track.label for track in tracks.objects}, "no given track has")
        info = retimed(tracks, settings.fps, settings.start, settings.end or math.inf)
        if video is not None and info.camera is not None:
            info.path = str(self._open(video).path)
        elif video is not None:
            info, _ = self._tracked(self._open(video), GivenBoxes(tracks.objects))
            if any(track.frames[0] >= info.frames for track in tracks.objects):
                raise I2VError(f"{video}: ends before some tracks begin. Give their own video.")
        if info.frames and info.analysed[0] >= info.analysed[1]:
            raise UsageError("the tracks have no frame between --start and --end.")
        return info, cut_to(tracks.objects, *info.analysed)

    def _tracked(
        self, video: "Video", detector: backends.Detector | None
    ) -> tuple[VideoInfo, list[Track]]:
        settings = self.settings
        tracker: backends.Tracker = backends.create(
            "trackers",
            settings.tracker,
            settings.tracker_options,
            gap_s=PRESETS[settings.preset][1],
            every=settings.every,
        )
        detector = detector or self.detector
        end_s = settings.end or math.inf
        length_s = min(end_s, video.stated_s) - settings.start
        with progress(video.path.name, length_s if length_s > 0 else None) as done:

            def frames() -> Iterator["Frame"]:
                for frame in video.frames(settings.start, end_s):
                    done(frame.seconds - settings.start)
                    yield frame

            tracking = tracker.track(frames(), detector)
        info = video.info()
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


def infer(
    video: AnyPath | None = None, *, tracks: AnyPath | SceneGraph | None = None, **settings: Any
) -> SceneGraph:
    """The scene graph of one video. `settings` are the flags of `i2v infer`, such as `preset`."""
    return Pipeline(**settings).infer(video, tracks)
