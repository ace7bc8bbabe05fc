"""Why a rule fired on a graph, or which of its parts failed."""

from dataclasses import dataclass

import numpy as np

from i2vcli.boxes import Array
from i2vcli.errors import I2VError, UsageError, suggest
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import Pairs, near_pairs, pair_batches
from i2vcli.facts.views import Views
from i2vcli.graph.model import SceneGraph
from i2vcli.names import canonical
from i2vcli.rcb.base import CompiledRule, RuleBase
from i2vcli.rcb.matching import CONFIDENT, Matcher
from i2vcli.rcb.model import Condition
from i2vcli.video.crops import Crops


@dataclass
class Curve:
    title: str
    scores: Array
    depth: int = 0  # Parts of a step are indented under it.


@dataclass
class Explanation:
    rule: str
    where: str
    about: str
    seconds: tuple[float, float]
    curves: list[Curve]
    verdict: str


def explain_rule(
    base: RuleBase,
    name: str,
    graph: SceneGraph,
    subject: int | None = None,
    other: int | None = None,
    crops: Crops | None = None,
    views: Views | None = None,
) -> list[Explanation]:
    """For a rule, or each shown rule of a predicate: the given objects, or the closest call."""
    name = canonical(name)
    entries = [e for e in base.entries.values() if e.rule.infer == base.predicate(name)]
    entries = [entry for entry in entries if entry.rule.show == "always"] or entries
    if not entries and name not in base.entries:
        raise UsageError(f'unknown rule "{name}". {suggest(name, base.entries)}')
    for wanted in {subject, other} - {None} - graph.tracks_by_id().keys():
        raise UsageError(f"the graph has no object {wanted}. Give an id from its objects.")
    solo = Matcher.of(base, Objects(graph), crops, views)
    chosen = (subject, other)
    found = [
        explanation
        for entry in entries or [base.entries[name]]
        for zone in base.zones_of(entry)
        if (explanation := _explained(solo, entry, zone, chosen))
    ]
    if not found:
        raise I2VError(
            f'"{name}" applies to nothing here: '
            "no such objects are in view together, or it needs a zone."
        )
    return found


def _explained(
    solo: Matcher, entry: CompiledRule, zone: str | None, chosen: tuple[int | None, int | None]
) -> Explanation | None:
    objects = solo.objects
    ids = np.array([track.id for track in objects.tracks])
    best = None
    for matcher in (
        map(solo.for_pairs, _batches(objects, ids, chosen)) if entry.on_pairs else [solo]
    ):
        timelines, pairs = matcher.timelines, matcher.pairs
        rows = [np.arange(len(ids))] if pairs is None else [pairs.subject_rows, pairs.object_rows]
        asked = np.ones(len(timelines.lengths), bool)
        for wanted, own in zip(chosen, rows, strict=False):
            asked &= wanted is None or ids[own] == wanted
        if not asked.any():
            continue
        parts = [*entry.rule.sequence, *entry.rule.while_]
        peaks = [
            np.maximum.reduceat(matcher.scores(part, zone), timelines.starts) for part in parts
        ]
        closeness = matcher.rows_for(entry) * (1 + np.mean(peaks, axis=0))
        if matches := matcher.match(entry, zone):
            np.maximum.at(closeness, timelines.row[matches.spans.starts], 2 + matches.weakest)
        row = int(np.argmax(np.where(asked, closeness, -1)))
        if best is None or closeness[row] > best[0]:
            best = (closeness[row], matcher, row, [objects.tracks[own[row]] for own in rows])
    if best is None:
        return None
    _, matcher, row, tracks = best
    timelines = matcher.timelines
    positions = slice(timelines.starts[row], timelines.ends[row])
    titled = [(f"{number}. ", step) for number, step in enumerate(entry.rule.sequence, start=1)]
    curves = []
    for title, part in titled + [("while ", part) for part in entry.rule.while_]:
        inner: list[Condition] = part.all or part.any or part.product or []
        heading = (
            ("all of" if part.all else "any of" if part.any else "product of")
            if inner
            else str(part)
        )
        lasting = f", for {part.for_:g}s" if part.for_ else ""
        curves.append(Curve(title + heading + lasting, matcher.scores(part, zone)[positions]))
        curves += [Curve(str(one), matcher.scores(one, zone)[positions], 1) for one in inner]
    who = " → ".join(f"{track.label} {track.id}" for track in tracks)
    about = f"{who} in {zone}" if zone else who
    ((start_s, end_s),) = objects.video.seconds(timelines.frames[row])
    verdict = _verdict(matcher, entry, zone, row)
    return Explanation(entry.name, entry.where(), about, (start_s, end_s), curves, verdict)


def _batches(objects: Objects, ids: Array, chosen: tuple[int | None, int | None]) -> list[Pairs]:
    if None in chosen:
        return list(pair_batches(objects))
    rows = [(a, b) for a, b, _ in near_pairs(objects, 1e4) if {ids[a], ids[b]} == set(chosen)]
    return [Pairs(objects, *np.array(rows).T)] if rows else []


def _verdict(matcher: Matcher, entry: CompiledRule, zone: str | None, row: int) -> str:
    rule, timelines = entry.rule, matcher.timelines
    rows = np.arange(len(timelines.lengths)) == row
    if not matcher.rows_for(entry)[row]:
        roles = (("subject", rule.subject), ("object", rule.object))
        wanted = " and ".join(f"{role} {', '.join(names)}" for role, names in roles if names)
        return f"Does not fire: the rule is for {wanted}."
    if (matches := matcher.match(entry, zone)) is None:
        return "Fails: no view of it looks like that."
    own = np.flatnonzero(timelines.row[matches.spans.starts] == row)
    best = own[np.argmax(matches.weakest[own])] if len(own) else None
    if best is not None and matches.weakest[best] >= CONFIDENT:
        span = matches.spans[np.array([best])]
        ((start_s, end_s),) = matcher.objects.video.seconds(
            timelines.frame_ranges(span.starts, span.ends)
        )
        return f"Fires from {start_s:.1f} s to {end_s:.1f} s, scoring {span.scores[0]:.2f}."
    for number, step in enumerate(rule.sequence, start=1):
        failed = f"Fails at step {number} ({step}):"
        if matcher.step_intervals(step, zone, rows)[0].scores.max(initial=0) < CONFIDENT:
            return f"{failed} it never holds{f' for {step.for_:g}s' if step.for_ else ''}."
        chained = matcher.chains(entry, zone, rows, upto=number)
        if np.min([one.scores for one in chained], axis=0).max(initial=0) < CONFIDENT:
            limit = f", within {rule.within:g}s in all" if rule.within else ""
            timing = f"at most {rule.max_gap:g}s after step {number - 1}{limit}"
            return f"{failed} it holds, but not {timing}."
    if best is None:
        return "Fails: its conditions never hold together for long enough."
    if rule.for_ and rule.sequence and not matches.spans.scores[best]:
        return f"Fails: the match is shorter than {rule.for_:g}s."
    fact, part = min(matches.steps, key=lambda step: step[1].scores[best])
    weight = f", and the rule's weight is {rule.weight:g}" if rule.weight < 1 else ""
    return (
        f"Scores {matches.weakest[best]:.2f}, under the {CONFIDENT} that the default graph needs: "
        f"({fact}) scores {part.scores[best]:.2f}{weight}."
    )
