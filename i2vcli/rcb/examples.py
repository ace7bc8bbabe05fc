"""Runs the small scenes that rules carry as their own tests."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from i2vcli.boxes import interpolated
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs
from i2vcli.graph.ground import Ground
from i2vcli.graph.model import SceneGraph, Track, VideoInfo
from i2vcli.rcb.base import CompiledRule, RuleBase
from i2vcli.rcb.matching import Matcher
from i2vcli.rcb.model import Actor, Example

STAGE, PIXELS_PER_UNIT, FPS = (16, 9), 100, 20


@dataclass
class Verdict:
    where: str
    rule: str
    passed: bool
    detail: str


def staged(actors: Iterable[Actor], lasts_s: float) -> SceneGraph:
    frames = max(round(lasts_s * FPS), 1)
    when = np.linspace(0, 1, frames)
    tracks = []
    for number, actor in enumerate(actors, start=1):
        x, y = interpolated(when, np.linspace(0, 1, len(actor.path)), np.array(actor.path)).T
        sizes = np.array([actor.size, actor.end_size or actor.size])
        width, height = interpolated(when, np.array([0, 1]), sizes).T
        boxes = np.stack([x - width / 2, y - height, x + width / 2, y], axis=1) * PIXELS_PER_UNIT
        tracks.append(Track(id=number, label=actor.label, frames=(0, frames), boxes=boxes))
    width, height = (side * PIXELS_PER_UNIT for side in STAGE)
    video = VideoInfo(width=width, height=height, fps=FPS, frames=frames, analysed=(0, frames))
    return SceneGraph(video=video, objects=tracks)


def _outcome(entry: CompiledRule, example: Example, base: RuleBase) -> tuple[bool, str]:
    if entry.on_pairs != (example.object is not None):
        return (
            False,
            'the rule is about a pair. Add "object"'
            if entry.on_pairs
            else 'the rule is about one object. Drop "object"',
        )
    zone = entry.rule.zone or ("example" if entry.zoned else None)
    if zone and example.zone:
        base = replace(base, zones=base.zones | {zone: example.zone})
    elif zone and zone not in base.zones:
        return False, 'the rule holds for any zone. Give the example a "zone" with its corners'
    graph = staged(filter(None, (example.subject, example.object)), example.lasts)
    graph.video.ground = Ground(corners=[(0, 0), (1, 0), (1, 1), (0, 1)], metres=STAGE)
    objects = Objects(graph, from_footage=False)
    matcher = Matcher.of(base, objects)
    if entry.on_pairs:
        matcher = matcher.for_pairs(Pairs(objects, np.array([0]), np.array([1])))
    score = 0.0
    if found := matcher.match(entry, zone):
        counts = (matcher.timelines.row[found.spans.starts] == 0) | entry.rule.symmetric
        score = found.weakest[counts].max(initial=0)
    expected = f"{'at least' if example.fires else 'under'} {example.score:g}"
    return (
        score >= example.score
    ) == example.fires, f"scores {score:.2f}, and should score {expected}"


def run_examples(base: RuleBase, entries: Iterable[CompiledRule]) -> Iterator[Verdict]:
    unused: dict[tuple[int, object, int], Verdict | None] = {}
    for entry in entries:
        for index, example in enumerate(entry.rule.examples):
            where, key = entry.where(("examples", index)), (id(entry.document), entry.place, index)
            if example.infer in (None, entry.rule.infer):
                unused[key] = None
                yield Verdict(where, entry.name, *_outcome(entry, example, base))
            elif not entry.shipped:
                fault = f'no rule of this family infers "{example.infer}"'
                unused.setdefault(key, Verdict(where, entry.name, False, fault))
    yield from filter(None, unused.values())
