"""Frames in and events out, from Python."""

import gc
import tracemalloc
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, RED, backdrop, film

import i2vcli
from i2vcli.video.decode import Video

BEGAN = datetime.fromisoformat("2027-01-02T09:00:00Z")
ZONES = "zones: {gate: [[0.7, 0], [0.7, 1]], yard: [[0.2, 0], [0.5, 0], [0.5, 1], [0.2, 1]]}"


@pytest.fixture
def pipeline(blocks, write):
    return i2vcli.Pipeline(rules=write("r.yaml", ZONES))


@pytest.fixture
def clip():
    """In 12 s, red walks through the yard from 2 to 6 s, past blue, and over the gate at 8.7 s."""
    return film(Path("a.mp4"), lambda f: [(RED, 5 + 3 * f, 90), (BLUE, 215, 100)], 120, fps=10)


def watched(watcher, clip, shift_s=0):
    """Each event, with the time of the frame that gave it."""
    frames = Video(clip).frames()
    return [(f.seconds, one) for f in frames for one in watcher.push(f.rgb(), f.seconds + shift_s)]


def test_each_relation_starts_and_ends_once_and_a_crossing_is_told_at_once(pipeline, clip):
    watcher = i2vcli.Watcher(pipeline, began=BEGAN)
    told = watched(watcher, clip) + [(12, one) for one in watcher.close()]
    kinds = [
        (one["event"], one["relation"]["predicate"], one["relation"].get("zone")) for _, one in told
    ]
    for relation in pipeline.infer(clip).relations:
        assert [
            kinds.count((kind, relation.predicate, relation.zone)) for kind in ("start", "end")
        ] == [1, 1]
    at_s, crossing = told[kinds.index(("start", "cross", "gate"))]
    assert 8.7 < at_s < 10 and crossing["relation"]["direction"] == "right"
    assert (datetime.fromisoformat(crossing["time"]) - BEGAN).total_seconds() == pytest.approx(
        8.6, abs=0.3
    )
    assert crossing["subject"]["box"] == pytest.approx([263, 90, 293, 150], abs=8)
    assert (crossing["subject"]["id"], crossing["object"]) == (1, None) and not list(
        Path().glob("*.json")
    )


def test_a_watcher_that_is_behind_tells_the_same_crossing_in_fewer_updates(pipeline, clip):
    times = []
    for is_behind in (False, True):
        watcher = i2vcli.Watcher(pipeline, began=BEGAN)
        watcher.is_behind = is_behind
        told = watched(watcher, clip) + [(12, one) for one in watcher.close()]
        gate = [one["event"] for _, one in told if one["relation"].get("zone") == "gate"]
        assert gate == ["start", "end"]
        times.append({at_s for at_s, _ in told})
    assert len(times[1]) <= 4 < len(times[0])


def test_graphs_share_ids_and_are_counted_and_viewed_as_one(pipeline, clip):
    watcher = i2vcli.Watcher(pipeline, "out", graph_s=5, began=BEGAN)
    watched(watcher, clip)
    watcher.close()
    graphs = list(map(i2vcli.read_graph, sorted(Path("out").iterdir())))
    assert [list(graph.labels_by_id()) for graph in graphs] == [[1, 2]] * 3
    assert sum(graph.video.frames for graph in graphs) == 120
    gate, yard = i2vcli.count(["out"])
    assert gate.crossings == {"right": 1} and yard.dwell_s == [pytest.approx(4, abs=0.3)]
    assert len(i2vcli.query(["out"], "person enter yard")) == 1 and i2vcli.view("out").is_file()


def test_a_gap_is_recorded_and_a_new_watcher_gives_new_ids(pipeline, clip):
    for shifts_s in ((0, 30), (100,)):
        watcher = i2vcli.Watcher(pipeline, "out", began=BEGAN)
        for shift_s in shifts_s:
            watched(watcher, clip, shift_s)
        watcher.close()
    first, second = map(i2vcli.read_graph, sorted(Path("out").iterdir()))
    assert first.video.gaps == [(11.9, 30)] and first.video.cuts == [120]
    assert second.video.gaps == [(-58, 0)]
    assert len({*first.labels_by_id(), *second.labels_by_id()}) == 6


def test_a_gap_may_outlast_a_graph(pipeline, clip):
    watcher = i2vcli.Watcher(pipeline, "out", graph_s=20, began=BEGAN)
    events = watched(watcher, clip) + watched(watcher, clip, 60)
    watcher.close()
    graphs = list(map(i2vcli.read_graph, sorted(Path("out").iterdir())))
    assert [(graph.video.frames, graph.video.gaps) for graph in graphs] == [
        (120, []),
        (120, [(-48.1, 0)]),
    ]
    assert sum(one["relation"].get("zone") == "gate" for _, one in events) == 4


def test_only_the_video_round_a_matching_event_is_kept(pipeline, clip):
    watcher = i2vcli.Watcher(pipeline, "out", clips="person cross gate")
    watched(watcher, clip)
    watcher.close()
    (kept,) = Path("out").glob("*.mp4")
    assert "person-1-cross-gate" in kept.name and Video(kept).stated_s == pytest.approx(
        4.3, abs=0.4
    )


def test_actions_are_told_and_search_works_on_the_folder(blocks, install, write, clip):
    install("embedders", "painter", "painter:Painter")
    rules = write("r.yaml", "actions: {person: {blush: glowing red!}}")
    watcher = i2vcli.Watcher(
        i2vcli.Pipeline(pixels=True, embedder="painter", rules=rules), "out", graph_s=8
    )
    told = [one for _, one in watched(watcher, clip)] + watcher.close()
    assert 1 in {one["subject"]["id"] for one in told if one["relation"]["predicate"] == "blush"}
    assert i2vcli.search(["out"], "blue!")[0].object == 2


def test_an_overloaded_watcher_takes_no_views_and_still_tells_events(blocks, install, clip):
    install("embedders", "painter", "painter:Painter")
    watcher = i2vcli.Watcher(i2vcli.Pipeline(pixels=True, embedder="painter"), "out")
    watcher.is_overloaded = True
    assert watched(watcher, clip) + watcher.close() and not list(Path("out").glob("*.safetensors"))


def test_a_frame_of_the_wrong_kind_is_named(pipeline):
    with pytest.raises(i2vcli.I2VError, match="array of bytes"):
        i2vcli.Watcher(pipeline).push(np.zeros((240, 400)))


@pytest.mark.slow
def test_memory_is_flat(pipeline):
    watcher, world, held = i2vcli.Watcher(pipeline, "out", graph_s=30), backdrop(0, 400), []
    tracemalloc.start()
    for frame in range(1200):
        pixels, x = world.copy(), 4 * frame % 360
        pixels[90:150, x : x + 30] = RED
        watcher.push(pixels, frame / 5)
        if frame % 450 == 299:
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < held[0] + 500_000
