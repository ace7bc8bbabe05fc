"""The pipeline: decode, detect, track, and reason."""

import logging
import math
import os
from collections.abc import Collection
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from i2vcli import registry
from i2vcli.backends import Detector, Exporter, ImageTextEmbedder, Reasoner
from i2vcli.config import checked, load_settings
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.facts.catalogue import Catalogue
from i2vcli.facts.objects import Objects
from i2vcli.facts.views import Views
from i2vcli.facts.zones import name_directions
from i2vcli.files import as_text, read_text
from i2vcli.graph.model import SCENE, MadeWith, SceneGraph, Track, VideoInfo
from i2vcli.pipeline import fingerprint, long_graphs
from i2vcli.pipeline.detectors import (
    DEFAULT_DETECTOR,
    Detectors,
    build_detector,
    detector_name,
    with_students,
)
from i2vcli.pipeline.given import fitted_to, point_out_assumptions, retimed
from i2vcli.pipeline.pixels import build_embedder, open_views, view_budget
from i2vcli.pipeline.relations import crop_requests, find_relations
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.rcb.loading import load_rules, rule_files
from i2vcli.rcb.matching import Matcher
from i2vcli.recognition.objects import describe_objects, plan_default_views, stored_embeddings
from i2vcli.recognition.scenes import scene_track
from i2vcli.tracks.joining import join_fragments
from i2vcli.tracks.sources import read_one
from i2vcli.tracks.stretches import cut_to, stretches
from i2vcli.version import __version__
from i2vcli.video.crops import Crops, FrameReader
from i2vcli.video.provenance import frame_reader, video_fault, with_video
from i2vcli.vocabulary import default_labels, own_label

if TYPE_CHECKING:
    from i2vcli.video.decode import Video

log = logging.getLogger("i2v")
AnyPath = str | os.PathLike[str]


class Pipeline:
    """Loads rules and models once, for any number of videos. Takes the keys of a config."""

    def __init__(self, config: AnyPath | InferSettings | None = None, **settings: object) -> None:
        if not isinstance(config, InferSettings):
            file = Path(config) if config else None
            config = checked(InferSettings, load_settings(InferSettings, "infer", file, settings))
        self.exporter = registry.create(Exporter, config.format)
        long_list = config.all_relations or self.exporter.needs_all_relations
        self.settings = config.model_copy(update={"all_relations": long_list})
        offered = {"model": config.model, "device": config.device}
        self.rules = load_rules(config.rules, Catalogue(config.fact_options, **offered))
        self._rule_texts = list(map(read_text, rule_files(config.rules)))
        self.reasoners = [
            registry.create(Reasoner, name, {}, **offered) for name in config.reasoner
        ]
        self._embedders: dict[str | None, ImageTextEmbedder] = {}
        self._warned: set[str] = set()
        self.lock = Lock()  # For threads that share it: providers hold one graph's facts.

    @cached_property
    def detector(self) -> Detector:
        settings = self.settings
        detector = build_detector(
            settings.detector,
            settings.classes,
            settings.device,
            self.rules,
            settings.preset,
            settings.detector_options,
        )
        self.point_out_labels(detector.labels, "the detector cannot give")
        return detector

    @cached_property
    def detectors(self) -> Detectors:
        return with_students(self.detector, self.settings, self.rules)

    def load_models(self) -> None:
        """Loads now what the first video would."""
        _ = self.detectors
        if self.uses_pixels:
            self._embedder(self.settings.embedder).load()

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
            info, objects = self._tracked(self.open(video))
        else:
            raise UsageError("give a video, or tracks. For example: i2v infer street.mp4")
        if settings.began:
            info.began = settings.began if settings.began.tzinfo else settings.began.astimezone()
        graph = self.new_graph(info, objects)
        if tracks is not None:
            graph.made_with.detector, graph.embeddings = (
                tracks.made_with.detector,
                tracks.embeddings,
            )
        looks_anew = video is not None and self.uses_pixels and not graph.embeddings
        budget = view_budget(graph, settings) if looks_anew else 0
        self.relate(graph, frame_reader(info), budget, rename=tracks is None)
        return graph

    def new_graph(self, info: VideoInfo, objects: list[Track]) -> SceneGraph:
        """With what the settings and the rule files give it, and no relations yet."""
        settings, rules = self.settings, self.rules
        made_with = MadeWith(
            i2v=__version__,
            detector=detector_name(settings.detector, settings.classes, rules),
            rules=[as_text(path.name) for path in settings.rules],
            rule_texts=self._rule_texts,
            all_relations=settings.all_relations,
            settings=settings.model_dump(
                mode="json", exclude_defaults=True, exclude={"detector", "rules", "all_relations"}
            ),
        )
        info.ground = rules.ground
        graph = SceneGraph(video=info, made_with=made_with, objects=objects, zones=rules.zones)
        graph.groups = {name: sorted(rules.groups[name]) for name in rules.own_groups}
        return graph

    def relate(
        self, graph: SceneGraph, read_frames: FrameReader | None, budget: int, *, rename: bool
    ) -> None:
        """Fills in what the rules and the pixels say of these tracks, with so many new views."""
        graph.objects = [track for track in graph.objects if track.label != SCENE]
        if len(spans := stretches(graph, long_graphs.MOST_BOXES)) == 1:
            graph.objects.append(scene_track(graph))
            return self._relate(graph, read_frames, budget, rename)
        each = math.ceil(budget / len(spans))
        relate = partial(self._relate, read_frames=read_frames, budget=each, rename=rename)
        long_graphs.relate_in_stretches(graph, spans, 2 * self.rules.longest_s, relate)

    def _relate(
        self, graph: SceneGraph, read_frames: FrameReader | None, budget: int, rename: bool
    ) -> None:
        """The last of its objects is the scene, which stays only if something is said of it."""
        base, settings, scene = self.rules, self.settings, graph.objects.pop()
        crops, views = self.views_of(graph, read_frames)
        has_scene = views is not None and bool(budget or views.regions) and not settings.classes
        graph.objects = self._wanted(graph.objects) + ([scene] if has_scene else [])
        if not len(objects := Objects(graph)):
            return
        planned = [plan_default_views(objects, base, views, budget)] if views and budget else []
        asked = crop_requests(Matcher.of(base, objects, crops, views), self.reasoners)
        crops.fetch(chain(planned, asked))
        if views and views.regions:
            rename &= graph.made_with.detector == DEFAULT_DETECTOR
            describe_objects(graph, objects, base, views, rename=rename)
            graph.objects = self._wanted(graph.objects)
            if not len(objects := Objects(graph)):
                return
        solo = Matcher.of(base, objects, crops, views)
        graph.relations, graph.implied = find_relations(
            solo, self.reasoners, settings.all_relations
        )
        name_directions(graph.events, objects, base.zones)
        graph.embeddings = (
            stored_embeddings(objects, views, base) if views and views.regions else None
        )
        if has_scene and not any(relation.subject == scene.id for relation in graph.events):
            graph.objects.remove(scene)

    def _wanted(self, tracks: list[Track]) -> list[Track]:
        classes = self.settings.classes
        return [t for t in tracks if t.label == SCENE or self.rules.accepts(classes, t.label)]

    @property
    def uses_pixels(self) -> bool:
        """Whether a new graph gets actions, names and attributes from the image-text model."""
        settings = self.settings
        return PRESETS[settings.preset].pixels if settings.pixels is None else settings.pixels

    def views_of(
        self, graph: SceneGraph, read_frames: FrameReader | None = None
    ) -> tuple[Crops, Views | None]:
        """A graph's stored embeddings keep their model, unless another is named."""
        settings, stored = self.settings, graph.embeddings
        name = settings.embedder or (stored.model if stored else None)
        embedder = None if settings.pixels is False else self._embedder(name)
        return open_views(graph, embedder, read_frames)

    def _embedder(self, name: str | None) -> ImageTextEmbedder:
        if name not in self._embedders:
            options, device = self.settings.embedder_options, self.settings.device
            self._embedders[name] = build_embedder(name, options, device)
        return self._embedders[name]

    def fingerprint(self, video_digest: str) -> str:
        return fingerprint.of_tracks(self.settings, video_digest) + self._relations_fingerprint

    @cached_property
    def _relations_fingerprint(self) -> str:
        return fingerprint.of_relations(self.settings)

    def point_out_labels(self, labels: Collection[str], cause: str) -> None:
        for provider in self.rules.facts.with_models():
            provider.meet(labels)
        for entry, role, name in self.rules.unmet_labels(labels):
            if (key := f"{entry.where((role,))}{name}") not in self._warned:
                self._warned.add(key)
                known = [*map(own_label, labels), *self.rules.groups.keys() - {name}]
                log.warning(
                    f'{entry.where((role,))}: rule "{entry.name}" asks for "{name}", '
                    f"which {cause}. {suggest(name, known)}"
                )

    def point_out_unknown_labels(self) -> None:
        """Without loading a detector."""
        self.point_out_labels(default_labels(), "the default detector cannot give")

    def open(self, path: AnyPath) -> Video:
        from i2vcli.video.decode import Video  # Given tracks need no codecs.

        return Video(Path(path), self.settings.fps)

    def _given(self, tracks: SceneGraph, video: AnyPath | None) -> tuple[VideoInfo, list[Track]]:
        settings = self.settings
        self.point_out_labels({track.label for track in tracks.objects}, "no given track has")
        info, objects = tracks.video, tracks.objects
        if video is not None and (info.digest or info.camera is not None):
            info = with_video(info, Path(video))
        elif info.path and Path(info.path).exists() and not video and (fault := video_fault(info)):
            log.warning(f"the given graph: {fault}, so only its tracks are used.")
        if video is not None and info.camera is None:
            from i2vcli.pipeline.tracking import describe_video

            opened = self.open(video)
            objects = fitted_to(tracks, opened.size, opened.path)
            info = describe_video(opened, objects, settings)
            if any(track.frames[0] >= info.frames for track in objects):
                raise I2VError(f"{video}: ends before some tracks begin. Give their own video.")
        else:
            point_out_assumptions(info, settings.fps, has_zones=bool(self.rules.zones))
            info = retimed(info, settings.fps, settings.start, settings.end or math.inf)
        if info.frames and info.analysed[0] >= info.analysed[1]:
            raise UsageError("the tracks have no frame between --start and --end.")
        objects = join_fragments(objects, info.fps) if settings.join_tracks else objects
        return info, cut_to(objects, *info.analysed)

    def _tracked(self, video: Video) -> tuple[VideoInfo, list[Track]]:
        from i2vcli.pipeline.tracking import track_video

        key = fingerprint.of_tracks(self.settings, video.digest)
        return track_video(video, self.detectors, self.settings, key)


def infer(
    video: AnyPath | None = None,
    *,
    tracks: AnyPath | SceneGraph | None = None,
    config: AnyPath | InferSettings | None = None,
    **settings: object,
) -> SceneGraph:
    """The scene graph of one video. `settings` are the flags of `i2v infer`, such as `preset`."""
    return Pipeline(config, **settings).infer(video, tracks)
