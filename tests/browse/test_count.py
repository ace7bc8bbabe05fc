import json
import sqlite3
from contextlib import closing
from pathlib import Path

import cv2
import pytest
from scenes import RED, actor, film, scene, with_sound

import i2vcli
from i2vcli.video.decode import first_picture

RULES = """
zones:
  yard: [[0.25, 0.4], [0.5, 0.4], [0.5, 0.9], [0.25, 0.9]]
  gate: [[0.75, 0.4], [0.75, 0.9]]
ground: {corners: [[0, 0], [1, 0], [1, 1], [0, 1]], metres: [16, 9]}
rules:
  - {infer: hurry, while: [{measure: km/h, over: 2.5, soft: 0.05}]}
  - {infer: crowd, symmetric: true, while: [{measure: metres, under: 1.5}], for: 0.2s}
"""


@pytest.fixture
def graph(write):
    """In 20 s, one walks right at 2.9 km/h, and one left at 2 km/h. A third misses the gate."""
    actors = [
        actor((0, 400), (1280, 400)),
        actor((1100, 420), (200, 420)),
        actor((800, 150), (1200, 150)),
    ]
    given = scene(*actors, actor((400, 600), label="chair"), seconds=20)
    made = i2vcli.infer(tracks=given, rules=write("r.yaml", RULES), began="2027-01-02T09:59:52Z")
    i2vcli.write_graph(made, "a.graph.json")
    return made


def test_a_zone_has_entries_and_dwell_and_a_line_has_crossings_each_way(graph, i2v):
    gate, yard = json.loads(i2v("count", "a.graph.json", "--json").out)
    assert (gate["entries"], gate["crossings"], gate["dwell_s"]) == (0, {"left": 1, "right": 1}, [])
    assert (yard["label"], yard["entries"], yard["exits"], yard["most_at_once"]) == (
        "person",
        2,
        2,
        1,
    )
    assert yard["dwell_s"] == pytest.approx([5, 7.1], abs=0.15)
    assert yard["km_h"] == pytest.approx([2.9, 2.0], abs=0.1)
    assert [(r.subject, r.direction) for r in graph.find("* * gate")] == [(2, "left"), (1, "right")]


def test_buckets_follow_the_clock_and_hold_each_event_once(graph):
    yard = [row for row in i2vcli.count(["a.graph.json"], "10s") if row.zone == "yard"]
    assert [(row.start, row.time[11:19]) for row in yard] == [
        (0, "09:59:52"),
        (8, "10:00:00"),
        (18, "10:00:10"),
    ]
    assert [(row.entries, row.exits) for row in yard] == [(1, 0), (1, 2), (0, 0)]
    for per in ("0.1s", "3s", "1m"):
        rows = i2vcli.count(["a.graph.json"], per)
        assert sum(row.entries + row.exits + sum(row.crossings.values()) for row in rows) == 8


def test_rules_get_metres_and_km_h_and_say_when_they_lack_a_scale(graph, i2v, write):
    assert [r.subject for r in graph.find("hurry")] == [1] and len(graph.find("crowd")) == 1
    unscaled = write("r.yaml", RULES.replace("ground:", "#"))
    assert 'r.yaml:7: "km/h" needs a scale' in i2v("rules", "check", unscaled).err
    twisted = write("r.yaml", RULES.replace("[1, 0], [1, 1]", "[1, 1], [1, 0]"))
    assert "r.yaml:5: the ground's corners must go round" in i2v("rules", "check", twisted).err


def test_pictures_are_drawn_and_replace_nothing_of_the_users(graph, i2v, write):
    assert i2v("count", "a.graph.json", "--chart", "c.png", "--heat-map", "h.jpg").code == 0
    heat = cv2.imread("h.jpg")
    assert (
        cv2.imread("c.png").std() > 9
        and heat[len(heat) * 5 // 9, 100].max() > heat[-9, 100].max() + 50
    )
    assert i2v("count", "a.graph.json", "--chart", write("mine.png", "mine")).code == 2


def test_zones_can_be_given_later(i2v, write):
    i2vcli.write_graph(i2vcli.infer(tracks=scene(actor((0, 400), (1280, 400)))), "a.graph.json")
    assert "has no zones" in i2v("count", "a.graph.json").err
    assert (
        '"yard","person",1,1'
        in i2v("count", "a.graph.json", "--csv", "--rules", write("r.yaml", RULES)).out
    )


def test_sqlite_has_its_four_tables_and_labels_stay_text(graph, i2v):
    graph.objects[0].label = "x'); drop table visits; --"
    i2vcli.write_graph(graph, "a.graph.json")
    assert i2v("export", ".", "--format", "sqlite", "-o", "all.db").code == 0
    with closing(sqlite3.connect("all.db")) as database:
        count = {
            table: database.execute(f"select count(*) from {table}").fetchone()[0]
            for table in ("videos", "objects", "relations", "visits")
        }
    assert count == {"videos": 1, "objects": 4, "relations": len(graph.events), "visits": 4}


def test_a_graph_takes_its_start_from_the_file_and_a_render_shows_its_zones(blocks, i2v, write):
    with_sound(
        film("silent.mp4", lambda f: [(RED, 40, 90)]),
        "a.mp4",
        {"creation_time": "2027-01-02T09:30:00Z"},
    )
    assert i2v("infer", "a.mp4", "--rules", write("r.yaml", RULES), "--render", "r.mp4").code == 0
    assert i2vcli.read_graph("a.graph.json").video.began.timestamp() == 1798882200
    pixels = first_picture(Path("r.mp4")).rgb((400, 240))
    assert pixels[130:200, 299:302].max(axis=1).mean() > pixels[130:200, 320].mean() + 40
