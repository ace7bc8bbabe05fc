import json
from pathlib import Path

import pytest

import i2vcli
from i2vcli.video.decode import Video


@pytest.fixture
def graphs(apart, chameleon):
    i2vcli.write_graph(i2vcli.infer(apart), "graphs/apart.graph.json")
    i2vcli.write_graph(i2vcli.infer(chameleon[0], tracks=chameleon[1]), "graphs/b/c.graph.json")


def test_objects_and_moments_are_ranked_over_a_folder(i2v, graphs):
    found = json.loads(i2v("search", "graphs", "blue!", "--json", "--top", 4).out)
    assert len(found) == 4 and found == sorted(found, key=lambda one: -one["score"])
    best = {(one["video"], one["object"]): one["seconds"] for one in found[:2]}
    assert best["apart", 2] == pytest.approx([0, 4], abs=0.1)
    assert best["c", 1] == pytest.approx([3, 6], abs=0.8)


def test_clips_hold_the_moments(i2v, graphs):
    assert i2v("search", "graphs/b", "red!", "--top", 1, "--clips", "cut").code == 0
    (clip,) = Path("cut").iterdir()
    assert "person-1" in clip.name and Video(clip).stated_s == pytest.approx(3.5, abs=0.8)


def test_graphs_without_embeddings_are_named(i2v, graphs, apart):
    i2v("infer", apart, "--no-pixels", "-o", "graphs/plain.graph.json")
    some, none = (i2v("search", where, "red!") for where in ("graphs", "graphs/plain.graph.json"))
    assert some.code == 0 and "1 of 3 graphs are left out" in some.err
    assert none.code == 1 and "has no embeddings beside it" in none.err
    assert i2v("search", "graphs", " ").code == 2
