from pathlib import Path

import pytest
from painter import SEEN
from scenes import said

import i2vcli

RULE = "rules: [{infer: glow, subject: person, while: {looks: %s}}]"


def test_looks_is_a_fact_that_needs_no_training(apart, write):
    for condition, expected in (("all red!", [1]), ("green!, rather than: [blue!, plain]", [])):
        graph = i2vcli.infer(apart, rules=write("r.yaml", RULE % condition))
        assert [relation.subject for relation in graph.find("* glow *")] == expected


def test_a_changed_rule_looks_at_no_pixel_twice_and_needs_no_video(i2v, apart, write):
    assert i2v("infer", apart, "--rules", write("r.yaml", RULE % "red!")).code == 0
    assert Path("apart.embeddings.safetensors").is_file() and len(SEEN) == len(set(SEEN)) > 0
    SEEN.clear()
    again = ("infer", "--tracks", "apart.graph.json", "--rules", write("r.yaml", RULE % "blue!"))
    assert i2v(*again, "-o", "b.json").code == 0 and not SEEN
    apart.unlink()
    assert i2v(*again, "-o", "c.json").code == 0
    graphs = [i2vcli.read_graph(name) for name in ("b.json", "c.json")]
    assert (2, "glow", None) in said(graphs[0]) and graphs[0].relations == graphs[1].relations


def test_without_embeddings_or_video_a_rule_says_what_it_lacks(i2v, apart, write):
    assert i2v("infer", apart, "--no-pixels").code == 0 and not SEEN
    apart.unlink()
    result = i2v("infer", "--tracks", "apart.graph.json", "--rules", write("r.yaml", RULE % "red!"))
    assert result.code == 1 and "neither the video nor stored embeddings" in result.err


def test_explain_shows_the_curve_of_a_look(i2v, chameleon, write):
    rules = write("r.yaml", RULE % "red!")
    i2vcli.write_graph(i2vcli.infer(chameleon[0], tracks=chameleon[1], rules=rules), "c.graph.json")
    result = i2v("rules", "explain", "glow", "c.graph.json", "--rules", rules)
    assert result.code == 0 and "looks" in result.out


def test_fast_looks_at_no_pixels(apart):
    assert i2vcli.infer(apart, preset="fast").embeddings is None and not SEEN


@pytest.mark.parametrize("rate", [0.25, 1])
def test_the_budget_of_views_is_kept(apart, rate):
    i2vcli.infer(apart, views_per_s=rate)
    assert len(SEEN) == 8 * rate


def test_damaged_embeddings_are_named(i2v, apart):
    i2v("infer", apart)
    Path("apart.embeddings.safetensors").write_bytes(b"x" * 100)
    for command in (
        ("search", ".", "red!"),
        ("infer", "--tracks", "apart.graph.json", "-o", "b.json"),
    ):
        result = i2v(*command)
        assert result.code == 1 and "apart.embeddings.safetensors: is damaged" in result.err
