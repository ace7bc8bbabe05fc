"""All that a plugin imports: the base class of each kind, their types, and a few helpers."""

from pathlib import Path

from i2vcli.backends.detector import EVEN_SCORE, Detections, Detector
from i2vcli.backends.formats import Dataset, Exporter
from i2vcli.backends.reasoner import Goal, Matches, Reasoner
from i2vcli.backends.tracker import Sample, Segment, Tracker
from i2vcli.backends.training import Adapter, Report, Trainer, TranslateJob, Translator
from i2vcli.boxes import (
    Array,
    areas,
    best_pairs,
    box_scale,
    centres,
    clipped,
    corner_boxes,
    covered,
    gaps,
    greedy_matches,
    hull,
    interpolated,
    iou,
    rotated,
    sides,
    union,
)
from i2vcli.cores import threads
from i2vcli.devices import resolve_device
from i2vcli.errors import I2VError, UsageError, first_line, suggest
from i2vcli.extras import require_train
from i2vcli.facts.intervals import Intervals, find_intervals
from i2vcli.facts.lexicon import DOES, DOES_TO, EACH_OTHER, LOOKS, NOTHING, Action, Lexicon, caption
from i2vcli.facts.measures import over, under
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs, pair_batches
from i2vcli.facts.provider import FactInfo, FactProvider, Rows
from i2vcli.facts.store import FactStore
from i2vcli.facts.timelines import means, ranges
from i2vcli.facts.view_planning import cover_rows, plan_views, targets_of
from i2vcli.facts.views import RowViews, Views, boxes_of, view_around
from i2vcli.facts.visits import VisitRow, visit_rows
from i2vcli.facts.zones import find_visits
from i2vcli.files import (
    PICTURE_SUFFIXES,
    Content,
    cache_folder,
    cache_key,
    file_stamps,
    files_in,
    first_file,
    read_json,
    read_lines,
    read_text,
    read_xml,
    replacing,
    write_bytes,
    write_text,
)
from i2vcli.graph.account import description, headlines, sentence
from i2vcli.graph.benchmark_words import vocabulary
from i2vcli.graph.camera import CameraPath, Similarity, moved
from i2vcli.graph.io import graph_json
from i2vcli.graph.model import SCENE, Relation, SceneGraph, Track
from i2vcli.graph.rows import Row, csv_text
from i2vcli.names import canonical
from i2vcli.packing import pack, unpack
from i2vcli.pictures import Box, LabelledPicture, Split, Thing
from i2vcli.plugin import Optionless, Options, Plugin
from i2vcli.progress import progress
from i2vcli.tracks.cvat import shape_box
from i2vcli.tracks.mot import MotRows, rows_of
from i2vcli.tracks.stretches import cut_to, stretches
from i2vcli.validation import Names, Parsed, key_name, understood
from i2vcli.vectors import logit, sigmoid, softmax, unit
from i2vcli.video.crops import CropRequest, Crops, Embedder, ImageTextEmbedder
from i2vcli.video.flow import follow_points
from i2vcli.video.frame import Frame, Size, size_with_area, size_with_short_side
from i2vcli.vocabulary import own_label, word_file

KINDS: tuple[type[Plugin], ...] = (
    Detector,
    Tracker,
    Embedder,
    FactProvider,
    Reasoner,
    Dataset,
    Exporter,
    Trainer,
    Adapter,
    Translator,
)


def read_picture(path: Path) -> Frame:
    """A still picture, or the first frame of a video."""
    from i2vcli.video.decode import first_picture  # Most plugins need no codecs.

    return first_picture(path)


__all__ = [
    "DOES",
    "DOES_TO",
    "EACH_OTHER",
    "EVEN_SCORE",
    "KINDS",
    "LOOKS",
    "NOTHING",
    "PICTURE_SUFFIXES",
    "SCENE",
    "Action",
    "Adapter",
    "Array",
    "Box",
    "CameraPath",
    "Content",
    "CropRequest",
    "Crops",
    "Dataset",
    "Detections",
    "Detector",
    "Embedder",
    "Exporter",
    "FactInfo",
    "FactProvider",
    "FactStore",
    "Frame",
    "Goal",
    "I2VError",
    "ImageTextEmbedder",
    "Intervals",
    "LabelledPicture",
    "Lexicon",
    "Matches",
    "MotRows",
    "Names",
    "Objects",
    "Optionless",
    "Options",
    "Pairs",
    "Parsed",
    "Plugin",
    "Reasoner",
    "Relation",
    "Report",
    "Row",
    "RowViews",
    "Rows",
    "Sample",
    "SceneGraph",
    "Segment",
    "Similarity",
    "Size",
    "Split",
    "Thing",
    "Track",
    "Tracker",
    "Trainer",
    "TranslateJob",
    "Translator",
    "UsageError",
    "Views",
    "VisitRow",
    "areas",
    "best_pairs",
    "box_scale",
    "boxes_of",
    "cache_folder",
    "cache_key",
    "canonical",
    "caption",
    "centres",
    "clipped",
    "corner_boxes",
    "cover_rows",
    "covered",
    "csv_text",
    "cut_to",
    "description",
    "file_stamps",
    "files_in",
    "find_intervals",
    "find_visits",
    "first_file",
    "first_line",
    "follow_points",
    "gaps",
    "graph_json",
    "greedy_matches",
    "headlines",
    "hull",
    "interpolated",
    "iou",
    "key_name",
    "logit",
    "means",
    "moved",
    "over",
    "own_label",
    "pack",
    "pair_batches",
    "plan_views",
    "progress",
    "ranges",
    "read_json",
    "read_lines",
    "read_picture",
    "read_text",
    "read_xml",
    "replacing",
    "require_train",
    "resolve_device",
    "rotated",
    "rows_of",
    "sentence",
    "shape_box",
    "sides",
    "sigmoid",
    "size_with_area",
    "size_with_short_side",
    "softmax",
    "stretches",
    "suggest",
    "targets_of",
    "threads",
    "under",
    "understood",
    "union",
    "unit",
    "unpack",
    "view_around",
    "visit_rows",
    "vocabulary",
    "word_file",
    "write_bytes",
    "write_text",
]
