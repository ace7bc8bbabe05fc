"""Turn a video into a scene graph, without any labelled video."""

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING

from i2vcli.version import __version__ as __version__

if TYPE_CHECKING:
    from i2vcli.browse.clips import cut_clips as cut_clips
    from i2vcli.browse.count import count as count
    from i2vcli.browse.edit import edit as edit
    from i2vcli.browse.export import export as export
    from i2vcli.browse.page import view as view
    from i2vcli.browse.query import query as query
    from i2vcli.browse.search import search as search
    from i2vcli.errors import I2VError as I2VError
    from i2vcli.evaluation.detection_report import evaluate_detection as evaluate_detection
    from i2vcli.evaluation.relation_report import evaluate_relations as evaluate_relations
    from i2vcli.evaluation.tracking_report import evaluate_tracking as evaluate_tracking
    from i2vcli.graph.io import read_graph as read_graph
    from i2vcli.graph.io import write_graph as write_graph
    from i2vcli.graph.model import SceneGraph as SceneGraph
    from i2vcli.live.watcher import Watcher as Watcher
    from i2vcli.pipeline.batch import infer_files as infer_files
    from i2vcli.pipeline.run import Pipeline as Pipeline
    from i2vcli.pipeline.run import infer as infer
    from i2vcli.training.commands import adapt as adapt
    from i2vcli.training.commands import train_sgg as train_sgg
    from i2vcli.training.rules.build import build_rcb as build_rcb
    from i2vcli.training.rules.build import fit_rules as fit_rules
    from i2vcli.training.translate import translate as translate

# Both libraries read their switch once, when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Some mirrors advise a timeout of decades. Past 24 days, the hub's client fails to connect.
if re.fullmatch(r"[1-9]\d{6,}", os.environ.get("HF_HUB_ETAG_TIMEOUT", "")):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = "1000000"

# Imported on first use, so that `i2v --help` loads none of them.
_HOMES = {
    "I2VError": "errors",
    "Pipeline": "pipeline.run",
    "SceneGraph": "graph.model",
    "Watcher": "live.watcher",
    "adapt": "training.commands",
    "build_rcb": "training.rules.build",
    "count": "browse.count",
    "cut_clips": "browse.clips",
    "edit": "browse.edit",
    "evaluate_detection": "evaluation.detection_report",
    "evaluate_relations": "evaluation.relation_report",
    "evaluate_tracking": "evaluation.tracking_report",
    "export": "browse.export",
    "fit_rules": "training.rules.build",
    "infer": "pipeline.run",
    "infer_files": "pipeline.batch",
    "query": "browse.query",
    "read_graph": "graph.io",
    "search": "browse.search",
    "train_sgg": "training.commands",
    "translate": "training.translate",
    "view": "browse.page",
    "write_graph": "graph.io",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
