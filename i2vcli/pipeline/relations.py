"""From tracks to relations: what the reasoners find, ranked and freed of repeats."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from i2vcli.backends import Matches, Reasoner
from i2vcli.boxes import Array
from i2vcli.graph.model import Because, Evidence, Relation
from i2vcli.pipeline.hiding import REPEAT_SHARE, split_implied
from i2vcli.pipeline.salience import split_salient
from i2vcli.rcb.base import CompiledRule
from i2vcli.rcb.matching import CONFIDENT, Matcher
from i2vcli.video.crops import CropRequest

# The long list keeps scores down to this, and this many for a pair in each stretch of time.
LEAST_RANKED, RANKED_PER_PAIR, RANKED_STRETCH_S = 0.001, 60, 20.0
# There, a match that is shorter than this (or than its pair's time in view) ranks lower.
LASTING_S = 5.0
# Whoever fills so much of the picture is what the video is about, and gets a best guess.
CLOSE_UP, LEAST_IN_CLOSE_UP = 0.3, 0.36


@dataclass(slots=True)
class _Candidate:
    subject: int
    object: int | None
    start: int
    end: int
    score: float
    entry: CompiledRule
    matches: Matches
    index: int
    both_ways: bool = False

    def mostly_within(self, other: _Candidate) -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared >= REPEAT_SHARE * (self.end - self.start)


def find_relations(
    solo: Matcher,
    reasoners: Sequence[Reasoner],
    all_relations: bool = False,
    only: Collection[str] | None = None,
) -> tuple[list[Relation], list[Relation]]:
    """The relations to show, and those that they imply.

    The long list comes best first, and hides nothing. The default graph is in order of time.
    With `only`, just these predicates are looked for, and a pair may have any number of them.
    """
    base, relations, entries = solo.base, list[Relation](), list[CompiledRule]()
    wanted = [e for e in base.shown(all_relations) if only is None or e.rule.infer in only]
    per_pair = RANKED_PER_PAIR if only is None else math.inf
    for matcher in solo.batches():
        of_pairs = matcher.pairs is not None
        goals = {matcher.goal(entry): entry for entry in wanted if entry.on_pairs == of_pairs}
        found = [
            (goals[goal], _weighed(matches, reasoner) if len(reasoners) > 1 else matches)
            for reasoner in reasoners
            for goal, matches in reasoner.reason(matcher.facts, list(goals))
        ]
        best_first = _candidates(matcher, found, all_relations, per_pair)
        candidates = _without_repeats(best_first, all_relations)
        relations += _relations(matcher, candidates, all_relations)
        entries += (candidate.entry for candidate in candidates)
    if all_relations:
        return sorted(relations, key=lambda relation: -relation.score), []
    shown, implied = split_implied(relations, entries, base)
    rule_of = dict(zip(map(id, relations), entries, strict=True))
    shown, aside = split_salient(shown, [rule_of[id(one)] for one in shown], solo.objects)
    return sorted(shown, key=in_time), sorted(implied + aside, key=in_time)


def _weighed(matches: Matches, reasoner: Reasoner) -> Matches:
    """A doubtful source still gives its finds, but they rank lower and replace no other's."""
    scores = matches.spans.scores * reasoner.weight_beside_others
    return replace(matches, spans=replace(matches.spans, scores=scores))


def in_time(relation: Relation) -> tuple[tuple[int, int], int]:
    return relation.frames, relation.subject


def crop_requests(solo: Matcher, reasoners: Sequence[Reasoner]) -> Iterator[CropRequest]:
    """All that will be asked of the pixels, so that one pass over the video serves it."""
    base = solo.base
    providers = {fact: base.facts.provider(fact) for fact in base.users}
    facts = [fact for fact, provider in providers.items() if provider.reads_pixels]
    readers = [reasoner for reasoner in reasoners if reasoner.reads_pixels]
    for matcher in solo.batches() if facts or readers else ():
        for fact in facts:
            info = base.provided(fact)
            if info and (info.either or info.about_pairs == (matcher.pairs is not None)):
                yield from providers[fact].crops(fact, matcher.facts.rows(fact))
        for reasoner in readers:
            yield from reasoner.crops(matcher.facts.rows())


def _relations(
    matcher: Matcher, candidates: list[_Candidate], all_relations: bool
) -> Iterator[Relation]:
    clock = matcher.timelines.clock
    evidence: dict[int, list[tuple[str, Array, Array]]] = {}
    for kept in candidates:
        matches, entry = kept.matches, kept.entry
        if id(matches) not in evidence:
            evidence[id(matches)] = [
                (fact, matcher.timelines.frame_ranges(step.starts, step.ends), step.scores.round(3))
                for fact, step in matches.steps
            ]
        steps = [
            Evidence(fact=fact, frames=frames[kept.index].tolist(), score=scores[kept.index])
            for fact, frames, scores in evidence[id(matches)]
        ]
        yield Relation(
            subject=kept.subject,
            predicate=entry.rule.infer,
            object=kept.object,
            zone=matches.zone,
            # The long list has each way on its own.
            symmetric=(entry.rule.symmetric or kept.both_ways) and not all_relations,
            kind=entry.rule.kind,
            frames=(kept.start, kept.end),
            seconds=(round(clock.times[kept.start], 3), round(clock.ends[kept.end - 1], 3)),
            score=round(kept.score, 4),
            because=Because(rule=matches.source, steps=steps),
        )


def _candidates(
    matcher: Matcher,
    results: list[tuple[CompiledRule, Matches]],
    all_relations: bool,
    per_pair: float,
) -> Iterator[_Candidate]:
    """Best first. A relation is only as sure as its objects are."""
    if not results:
        return
    found = [matches for _, matches in results]
    timelines, pairs, tracks = matcher.timelines, matcher.pairs, matcher.objects.tracks
    ids, trust = np.array([t.id for t in tracks]), np.array([t.score for t in tracks])
    row_trust = trust if pairs is None else trust[pairs.subject_rows] * trust[pairs.object_rows]
    source = np.repeat(np.arange(len(found)), [len(matches.spans) for matches in found])
    index = np.concatenate([np.arange(len(matches.spans)) for matches in found])
    starts, ends, scores = (
        np.concatenate([getattr(matches.spans, key) for matches in found])
        for key in ("starts", "ends", "scores")
    )
    rows = timelines.row[starts]
    if all_relations:
        lasting = np.minimum(timelines.lengths[rows], max(timelines.clock.steps(LASTING_S), 1))
        scores = scores * np.minimum((ends - starts) / lasting, 1)
    order = np.argsort(-scores * row_trust[rows], kind="stable")
    if all_relations:
        order = order[scores[order] >= LEAST_RANKED]
        stretch = (starts - timelines.starts[rows]) // max(
            timelines.clock.steps(RANKED_STRETCH_S), 1
        )
        order = order[_rank_among_equals((timelines.starts[rows] + stretch)[order]) < per_pair]
    else:
        weakest = np.concatenate([matches.weakest for matches in found])
        is_action = np.array([entry.action is not None for entry, _ in results])[source]
        sizes = matcher.facts.measure("size" if pairs is None else "subject.size")[starts]
        least = np.where(is_action & (sizes > CLOSE_UP), LEAST_IN_CLOSE_UP, CONFIDENT)
        order = order[(weakest >= least)[order]]
    rows = rows[order]
    subjects = ids[rows if pairs is None else pairs.subject_rows[rows]].tolist()
    others = [None] * len(rows) if pairs is None else ids[pairs.object_rows[rows]].tolist()
    frames = timelines.frame_ranges(starts[order], ends[order]).tolist()
    scores = (scores[order] * row_trust[rows]).tolist()
    for subject, other, (start, end), score, which, number in zip(
        subjects, others, frames, scores, source[order].tolist(), index[order].tolist(), strict=True
    ):
        entry, matches = results[which]
        yield _Candidate(subject, other, start, end, score, entry, matches, number)
        if all_relations and entry.rule.symmetric:
            yield _Candidate(other, subject, start, end, score, entry, matches, number)


def _rank_among_equals(keys: Array) -> Array:
    order = np.argsort(keys, kind="stable")
    ranks = np.empty(len(keys), int)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return ranks


def _without_repeats(best_first: Iterator[_Candidate], all_relations: bool) -> list[_Candidate]:
    """The default graph says a symmetric predicate, or one that hides itself, one way only."""
    kept: dict[object, list[_Candidate]] = defaultdict(list)
    for new in best_first:
        rule = new.entry.rule
        either_way = not all_relations and (rule.symmetric or rule.infer in rule.hides)
        pair = (new.subject, new.object)
        rivals = kept[frozenset(pair) if either_way else pair, rule.infer, new.matches.zone]
        repeated = [old for old in rivals if new.mostly_within(old) or old.mostly_within(new)]
        if not repeated:
            rivals.append(new)
        for old in repeated:
            old.both_ways |= old.subject != new.subject
    return [candidate for rivals in kept.values() for candidate in rivals]
