from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import actor, passing, said, scene

import i2vcli
from i2vcli.facts.intervals import chain, find_intervals
from i2vcli.facts.timelines import Clock, Timelines

STORED = Path(__file__).parents[1] / "stored/version-1/dock.yaml"


@pytest.fixture
def found(write):
    def run(rule, graph=None, more="", **settings):
        rules = write("r.yaml", f"rules:\n  - {{infer: it, {rule}}}\n{more}")
        graph = i2vcli.infer(tracks=graph or passing(), rules=rules, **settings)
        return [relation for relation in graph.relations if relation.predicate == "it"]

    return run


def test_a_stored_version_1_file_works():
    assert (1, "walk past", 2) in said(i2vcli.infer(tracks=passing(), rules=STORED))
    entering = scene(actor((600, 400), (250, 400)), actor((800, 400), (450, 400)))
    assert said(i2vcli.infer(tracks=entering, rules=STORED)) == [(1, "enter", "door")]


def test_a_sequence_has_an_order(found):
    assert [(r.subject, r.kind) for r in found("sequence: [left of, right of], max_gap: 1s")] == [
        (1, "dynamic")
    ]
    assert found("sequence: [receding, approaching], max_gap: 9s") == []


def test_a_gap_may_be_no_longer_than_max_gap(found):
    far = "{measure: rightward, %s, soft: 0.05}"
    steps = f"sequence: [{far % 'under: -1.4'}, {far % 'over: 1.4'}]"  # About two seconds apart.
    assert found(f"{steps}, max_gap: 1.5s") == []
    assert len(found(f"{steps}, max_gap: 2500ms")) == 1
    assert found(f"{steps}, max_gap: 3s, within: 2s") == []


def test_within_trims_a_match_around_its_change(found):
    (match,) = found("sequence: [left of, right of], max_gap: 1s, within: 2s")
    assert match.seconds == pytest.approx((2, 4), abs=0.15)


def test_a_duration_must_be_met(found):
    assert len(found("while: [next to], for: 2s, symmetric: true")) == 1
    assert found("while: [next to], for: 4s") == []
    assert found("sequence: [approaching, {fact: next to, for: 4s}]") == []


def test_scores_combine_as_documented(found):
    def score(rule):
        return found(f"subject: dog, {rule}", scene(actor((9, 200), label="dog")))[0].score

    assert score("while: {all: [0.9, 0.7]}") == pytest.approx(0.7)
    assert score("while: {any: [0.9, {not: 0.05}]}") == pytest.approx(0.95)
    assert score("while: [0.9, 0.8], weight: 0.9") == pytest.approx(0.648)
    assert score("sequence: [1, 0.64], while: 0.9, weight: 0.9") == pytest.approx(0.648)


def test_a_failed_step_is_not_hidden_by_the_mean(found):
    assert found("sequence: [1, 0.2, 1]") == []
    assert found("sequence: [1, 0.2, 1]", all_relations=True)[0].score == pytest.approx(
        0.2 ** (1 / 3), abs=1e-3
    )


def test_labels_groups_and_exceptions(found):
    graph = scene(actor((600, 400), label="Domestic_Cat"), actor((660, 400)))
    assert [r.subject for r in found("subject: pet, while: 1", graph, "groups: {pet: [cat]}")] == [
        1
    ]
    assert [r.subject for r in found("subject: [not animal], while: 1", graph)] == [2]


def test_a_fact_about_one_object_gives_a_relation_without_an_object(found):
    assert [(r.subject, r.object) for r in found("while: [moving]")] == [(1, None)]
    assert [(r.subject, r.object) for r in found("while: [object.moving]")] == [(2, 1)]


def test_rules_build_on_aliases_and_inverses(found):
    more = "  - {infer: trail, aliases: [tail], inverse: head, while: [left of], show: never}"
    before = scene(actor((500, 400)), actor((640, 400)))
    assert [r.subject for r in found("while: [Tail]", before, more)] == [1]
    assert [r.subject for r in found("while: [head]", before, more)] == [2]


def test_a_rule_of_the_same_name_replaces_the_shipped_one(write):
    rules = write("r.yaml", "rules: [{name: Pass, infer: pass, object: dog, while: 1}]")
    assert (1, "pass", 2) not in said(i2vcli.infer(tracks=passing(), rules=rules))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ([(300, 400), (640, 400), (640, 400), (640, 400)], ["enter", "wait in"]),
        ([(640, 400), (1000, 400)], ["leave"]),
        ([(300, 400), (1000, 400)], ["enter", "cross", "leave"]),
        ([(300, 400), (640, 400), (300, 400)], ["enter", "leave"]),
    ],
)
def test_every_zone_gets_the_shipped_zone_rules(write, path, expected):
    rules = write("r.yaml", "zones: {Yard: [[0.4, 0], [0.6, 0], [0.6, 1], [0.4, 1]]}")
    graph = i2vcli.infer(tracks=scene(actor(*path)), rules=rules)
    assert said(graph) == [(1, predicate, "yard") for predicate in expected]


@given(
    st.lists(st.lists(st.booleans(), min_size=24, max_size=24), min_size=2, max_size=2),
    st.integers(0, 3),
)
def test_chains_agree_with_a_search_over_all_pairs_of_moments(holds, gap):
    rows = np.array([[0, 12], [0, 12]])
    cells = Timelines(Clock(passing().video), rows, rows)
    first, second = np.array(holds)
    steps = [find_intervals(step * 1.0, cells, 1, 0) for step in (first, second)]
    matched = set(cells.row[chain(steps, [1, 1], cells, gap, None)[0].starts])
    moments = [(a, b) for a in range(24) for b in range(a + 1, min(a + gap + 2, 24))]
    assert matched == {a // 12 for a, b in moments if first[a] and second[b] and a // 12 == b // 12}
