"""Events are counted rightly: at a zone's edge, in any picture, and among any bystanders."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scenes import actor, passing, said, scene

import i2vcli


@pytest.fixture
def events(write):
    def find(graph, left, right, top=0, bottom=1):
        corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
        return i2vcli.infer(tracks=graph, rules=write("z.yaml", f"zones: {{gate: {corners}}}"))

    return find


def counts(graph):
    return Counter(relation.predicate for relation in graph.find("* * gate"))


def jittering(graph, pixels):
    (track,) = graph.objects
    track.boxes += np.tile(np.random.default_rng(0).normal(0, pixels, (len(track.boxes), 2)), 2)
    return graph


@pytest.mark.parametrize("width", [0.0005, 0.02, 0.3])
@pytest.mark.parametrize(("seconds", "fps"), [(4, 25), (8, 2), (70, 7)])
def test_each_crossing_is_one_brief_event(events, width, seconds, fps):
    there_and_back = scene(actor((100, 400), (1200, 400), (100, 400)), seconds=seconds, fps=fps)
    graph = events(jittering(there_and_back, 1), 0.4, 0.4 + width)
    assert counts(graph) == {"enter": 2, "leave": 2, "cross": 2}
    assert (
        max(np.ptp(relation.seconds) for relation in graph.relations if relation.zone)
        <= 2 + 1 / fps
    )


@pytest.mark.parametrize("right", [0.503, 1])
@pytest.mark.parametrize("pixels", [1, 3])
def test_someone_who_stands_on_the_edge_does_not_enter(events, right, pixels):
    standing = jittering(scene(actor((640, 400)), seconds=30), pixels)
    assert counts(events(standing, 0.5, right)).keys() <= {"wait in"}


def test_someone_who_waits_on_a_line_and_goes_on_crosses_once(events):
    path = [(500, 400), *[(640, 400)] * 8, (800, 400)]
    graph = events(jittering(scene(actor(*path), seconds=27), 2), 0.499, 0.501)
    assert counts(graph)["cross"] == counts(graph)["enter"] == 1


def test_a_crossing_behind_something_is_counted(events):
    graph = scene(actor((300, 400), (1000, 400)))
    graph.objects[0].boxes[50:100] = np.nan
    assert counts(events(graph, 0.499, 0.501))["cross"] == 1


def test_feet_at_the_bottom_of_the_picture_are_in_a_zone_that_reaches_it(events):
    assert counts(events(scene(actor((300, 720), (640, 720))), 0.4, 0.6, top=0.5)) == {"enter": 1}


def test_what_one_relation_hides_is_still_found_counted_and_exported(i2v):
    graph = i2vcli.infer(tracks=passing())
    assert said(graph) == [(1, "pass", 2)] and len(graph.find("person approach person")) == 1
    i2vcli.write_graph(graph, "a.graph.json")
    assert "approach" in i2v("query", "a.graph.json", "*", "--count", "predicate").out
    for format in ("csv", "text", "webvtt", "graphml", "graphviz"):
        (file,) = i2vcli.export(["a.graph.json"], format)
        assert "approach" in Path(file).read_text()


def test_two_who_pass_each_other_are_found_from_either_side():
    graph = i2vcli.infer(tracks=scene(actor((300, 400), (900, 400)), actor((900, 415), (300, 415))))
    (found,) = (relation for relation in graph.relations if relation.object)
    assert graph.find("person 1 pass *") == graph.find("person 2 pass *") == [found]


@pytest.mark.parametrize("times", [1.5, 3, 6])
def test_a_larger_picture_round_the_same_boxes_changes_nothing(times):
    graph = passing()
    graph.video.width, graph.video.height = round(1280 * times), round(720 * times)
    assert i2vcli.infer(tracks=graph).relations == i2vcli.infer(tracks=passing()).relations


@pytest.mark.parametrize(("label", "size"), [("car", (120, 50)), ("person", (40, 100))])
def test_bystanders_that_stand_still_change_nothing(label, size):
    def about_the_first_two(bystanders):
        still = [actor((700 + 70 * n, 400), label=label, size=size) for n in range(1 + bystanders)]
        graph = i2vcli.infer(tracks=scene(actor((200, 400), (620, 400), (620, 400)), *still))
        return [r for r in graph.relations if {r.subject, r.object} == {1, 2}]

    expected = "meet" if label == "person" else "approach"
    assert expected in [relation.predicate for relation in about_the_first_two(0)]
    assert about_the_first_two(6) == about_the_first_two(0)
