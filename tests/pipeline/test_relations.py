import gc
import weakref

import numpy as np
import pytest
from scenes import actor, passing, said, scene

import i2vcli
from i2vcli.rcb.matching import Matcher


def relations(graph, **settings):
    return i2vcli.infer(tracks=graph, **settings)


def test_walking_by_gives_one_pass_around_the_crossing():
    graph = relations(passing())
    assert said(graph) == [(1, "pass", 2)]
    (found,) = graph.find("* pass *")
    assert found.seconds[0] < 2 and found.seconds[1] > 4
    assert found.frames == tuple(round(25 * s) for s in found.seconds)
    steps = found.because.steps[:3]
    assert [step.fact for step in steps] == ["coming up", "abreast", "going on"]
    assert steps[1].frames[0] < 75 < steps[1].frames[1]


def test_two_who_walk_toward_each_other_pass_once():
    graph = relations(scene(actor((300, 400), (900, 400)), actor((900, 415), (300, 415))))
    assert [predicate for _, predicate, _ in said(graph)] == ["pass"]


def test_the_faster_one_overtakes():
    graph = relations(scene(actor((450, 415), (750, 415)), actor((200, 400), (1000, 400))))
    assert said(graph) == [(2, "pass", 1)]


def test_fast_cars_pass():
    cars = [
        actor(a, b, label="car", size=(120, 50))
        for a, b in (((80, 400), (1200, 400)), ((1200, 430), (80, 430)))
    ]
    assert [p for _, p, _ in said(relations(scene(*cars, seconds=2)))] == ["pass"]


def test_turning_back_is_no_pass():
    graph = relations(scene(actor((300, 400), (590, 400), (300, 400)), actor((640, 400))))
    assert said(graph) == [(1, "approach", 2), (1, "move away", 2)]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (actor((330, 410), (830, 410)), (1, "move with", 2)),
        (actor((500, 400), (1000, 400)), (1, "follow", 2)),
    ],
)
def test_walking_the_same_way(other, expected):
    assert said(relations(scene(actor((300, 400), (800, 400)), other))) == [expected]


def test_a_rider_rides_and_says_nothing_else():
    bicycle = actor((300, 420), (900, 420), label="bicycle", size=(100, 62))
    assert said(relations(scene(actor((300, 405), (900, 405)), bicycle))) == [(1, "ride", 2)]


@pytest.mark.parametrize("feet", [(640, 425), (600, 420), (690, 418)])
def test_a_person_standing_by_a_bicycle_does_not_ride_it(feet):
    bicycle = actor((640, 420), label="bicycle", size=(100, 62))
    assert said(relations(scene(actor(feet), bicycle))) == [(1, "next to", 2)]


def test_a_panning_camera_does_not_make_parked_cars_move(write):
    rules = write("r.yaml", "rules: [{infer: goes, while: [moving]}]")
    cars = [actor((x, 400), label="car", size=(120, 50)) for x in (200, 350)]
    panned = scene(*cars, pan=120)
    assert said(relations(panned, rules=rules)) == []
    panned.video.camera = None
    assert (1, "goes", None) in said(relations(panned, rules=rules))


@pytest.mark.parametrize("change", [{"scale": 0.5}, {"fps": 12.5}, {"fps": 60}, {"pan": 40}])
def test_resolution_rate_and_panning_change_nothing(change):
    plain, changed = relations(passing()), relations(passing(**change))
    assert said(changed) == said(plain)
    assert changed.relations[0].seconds == pytest.approx(plain.relations[0].seconds, abs=0.15)


def test_one_frame_gives_no_dynamic_relation():
    graph = relations(scene(actor((600, 400)), actor((660, 400)), seconds=0.04), all_relations=True)
    assert (1, "next to", 2) in said(graph)
    assert {relation.kind for relation in graph.relations} == {"static"}


def test_nothing_is_said_of_a_long_absence():
    graph = passing()
    graph.objects[0].boxes[50:100] = np.nan
    assert all(r.frames[1] <= 50 or r.frames[0] >= 100 for r in relations(graph).find("person 1"))


def test_the_long_list_is_ranked_and_holds_the_gaits():
    graph = relations(passing(), all_relations=True)
    scores = [relation.score for relation in graph.relations]
    assert scores == sorted(scores, reverse=True) and graph.made_with.all_relations
    assert {(1, "walk past", 2), (1, "walk left of", 2), (1, "pass", 2)} <= set(said(graph))


def test_a_label_that_no_group_holds_can_still_pass():
    graph = passing()
    graph.objects[0].label = "forklift"
    assert said(relations(graph)) == [(1, "pass", 2)]


def test_batches_of_pairs_give_what_one_batch_does(monkeypatch):
    walkers = [actor((200 + 90 * n, 400 + 5 * n), (1000 - 130 * n, 400)) for n in range(6)]
    whole = relations(scene(*walkers))
    monkeypatch.setattr("i2vcli.facts.pairs.BATCH_STEPS", 100)
    assert len(whole.relations) > 3
    assert sorted(said(relations(scene(*walkers)))) == sorted(said(whole))


def test_a_long_graph_gives_the_same_in_stretches(monkeypatch):
    walkers = [actor(*[(200 + 40 * n, 400 + 9 * n), (1100, 400)] * 4) for n in range(2)]
    given = scene(*walkers, actor((640, 410)), actor((700, 410)), seconds=70)
    whole = relations(given)
    monkeypatch.setattr("i2vcli.pipeline.long_graphs.MOST_BOXES", 2000)
    monkeypatch.setattr("i2vcli.pipeline.long_graphs.LEAST_MARGIN_S", 12)
    parts = relations(given)
    assert parts.objects == whole.objects and len(whole.relations) > 9
    spans = [
        {(frozenset({r.subject, r.object}), r.predicate, r.frames) for r in g.events}
        for g in (parts, whole)
    ]
    assert spans[0] == spans[1]


def test_facts_are_freed_without_a_collection(monkeypatch):
    stores, for_pairs = [], Matcher.for_pairs

    def noted(matcher, pairs):
        stores.append(weakref.ref(matcher.facts))
        return for_pairs(matcher, pairs)

    monkeypatch.setattr(Matcher, "for_pairs", noted)
    gc.disable()
    try:
        i2vcli.infer(tracks=passing())
        assert stores and not any(store() for store in stores)
    finally:
        gc.enable()
