"""The pixels' part in a graph: stored embeddings are taken up, and new views are made."""

import math
from collections.abc import Mapping

import numpy as np

from i2vcli import registry
from i2vcli.backends import Embedder, ImageTextEmbedder
from i2vcli.errors import UsageError
from i2vcli.facts.views import Views
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.settings import PRESETS, InferSettings
from i2vcli.vectors import unit
from i2vcli.video.crops import Crops, FrameReader

DEFAULT_PLUGIN = "image-text"  # It takes any name that is not a plugin's as a model's.
MIN_BUDGET_S = 8.0  # A shorter clip gets as many views as one of this length.


def build_embedder(
    name: str | None, options: Mapping[str, object] = {}, device: str = "cpu"
) -> ImageTextEmbedder:
    is_plugin = name in registry.installed(Embedder.group)
    plugin, model = (name or "", None) if is_plugin else (DEFAULT_PLUGIN, name)
    embedder = registry.create(Embedder, plugin, options, model=model, device=device)
    if not isinstance(embedder, ImageTextEmbedder):
        raise UsageError(f'--embedder "{name}" reads no text. Name an image-text model.')
    return embedder


def open_views(
    graph: SceneGraph, embedder: ImageTextEmbedder | None, read_frames: FrameReader | None
) -> tuple[Crops, Views | None]:
    """With the graph's stored embeddings, if they are this model's and this video's."""
    crops, stored = Crops(read_frames), graph.embeddings
    if embedder is None:
        return crops, None
    if stored and stored.model == embedder.key:
        vectors = unit(stored.vectors.astype(np.float32)).astype(np.float16)
        crops.known[embedder.key] = dict(
            zip(map(tuple, stored.regions.tolist()), vectors, strict=True)
        )
    return crops, Views(embedder, crops, graph.video)


def view_budget(graph: SceneGraph, settings: InferSettings) -> int:
    preset = PRESETS[settings.preset]
    first, end = graph.video.analysed
    rate = settings.views_per_s or preset.views_per_s
    return math.ceil(rate * max((end - first) / graph.video.fps, MIN_BUDGET_S))
