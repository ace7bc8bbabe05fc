"""A digest of all that a graph depends on: if it is unchanged, the graph is up to date."""

from collections.abc import Iterable
from pathlib import Path

from i2vcli.files import cache_key, file_stamps
from i2vcli.pipeline.settings import InferSettings
from i2vcli.rcb.loading import rule_files
from i2vcli.registry import installed
from i2vcli.version import __version__
from i2vcli.vocabulary import SHIPPED

_ABOUT_RULES = {
    "rules",
    "model",
    "fact_options",
    "pixels",
    "embedder",
    "embedder_options",
    "views_per_s",
    "reasoner",
    "all_relations",
    "format",
    "began",
}


def _stamps(paths: Iterable[str | Path | None]) -> object:
    """Sizes and times, without the paths: a folder that was moved is still up to date."""
    found = [Path(path) for path in paths if path and Path(path).exists()]
    files = [f for path in found for f in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [stamp[1:] for stamp in file_stamps(filter(Path.is_file, files))]


def of_tracks(settings: InferSettings, video_digest: str) -> str:
    values = settings.model_dump(mode="json", exclude=_ABOUT_RULES)
    return cache_key(
        __version__, values, video_digest, _stamps([settings.detector, *settings.student])
    )


def of_relations(settings: InferSettings) -> str:
    rules = [file.read_bytes() for file in rule_files([SHIPPED, *settings.rules])]
    plugins = sorted(
        (one.value, one.dist and one.dist.version) for one in installed("facts").values()
    )
    values = settings.model_dump(mode="json", include=_ABOUT_RULES - {"rules", "model", "format"})
    return cache_key(rules, _stamps([settings.model]), plugins, values)
