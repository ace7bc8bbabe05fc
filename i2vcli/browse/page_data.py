"""A graph as the page's script reads it. Whatever repeats is stored once, and named by number."""

import base64
import math

import numpy as np

from i2vcli.boxes import Array, areas
from i2vcli.browse.why import sentences
from i2vcli.graph.account import appearance
from i2vcli.graph.grammar import before_object, third_person
from i2vcli.graph.model import Relation, SceneGraph, Track

HIDDEN = -32768
MAX_BOXES = 600_000  # A longer graph's page holds every Nth, so that it still opens at once.


def _packed(boxes: Array) -> str:
    whole = np.nan_to_num(boxes.clip(HIDDEN + 1, -HIDDEN - 1).round(), nan=HIDDEN)
    return base64.b64encode(whole.astype("<i2").tobytes()).decode()


def page_data(graph: SceneGraph) -> dict[str, object]:
    info = graph.video
    starts, ends = info.frame_times(), np.append(0, info.frame_ends())
    stride = max(math.ceil(sum(len(track.boxes) for track in graph.objects) / MAX_BOXES), 1)
    verbs, texts, conditions = (
        dict[str, int](),
        dict[str | None, int](),
        dict[tuple[str, bool], int](),
    )

    def number[Key](table: dict[Key, int], key: Key) -> int:
        return table.setdefault(key, len(table))

    def seconds(frames: tuple[int, int]) -> tuple[float, float]:
        first, end = (min(frame, info.frames) for frame in frames)
        return round(starts.item(first), 3), round(ends.item(end), 3)

    def about_object(track: Track) -> dict[str, object]:
        boxes = track.boxes[::stride]
        sizes = np.nan_to_num(areas(boxes)) * np.hanning(len(boxes) + 2)[1:-1] ** 0.3
        return {
            **track.model_dump(include={"id", "label", "frames"}),
            "about": appearance(track),
            "seconds": seconds(track.frames),
            "best": track.frames[0] + stride * int(sizes.argmax() if len(sizes) else 0),
            "boxes": _packed(boxes),
        }

    def about_relation(one: Relation) -> tuple[object, ...]:
        steps = [
            (number(conditions, (step.fact, one.object is not None)), *seconds(step.frames))
            for step in (one.because.steps if one.because else ())
        ]
        who = (one.subject, number(verbs, one.predicate), one.object, one.zone)
        rule = number(texts, one.because.rule if one.because else None)
        return *who, round(one.score, 2), int(one.symmetric), *seconds(one.frames), rule, steps

    of_one = {one.predicate for one in graph.relations if one.object is None}

    def said(verb: str) -> str:
        return third_person(verb if verb in of_one else before_object(verb))

    return {
        **info.model_dump(include={"width", "height", "fps", "frames", "timestamps"}),
        "span": seconds(info.analysed),
        "stride": stride,
        "zones": graph.zones,
        "objects": list(map(about_object, graph.objects)),
        "relations": list(map(about_relation, sorted(graph.relations, key=lambda r: r.frames))),
        "verbs": [{"predicate": verb, "said": said(verb)} for verb in verbs],
        "texts": list(texts),
        "sentences": [sentences(text, of_pair=of_pair) for text, of_pair in conditions],
    }
