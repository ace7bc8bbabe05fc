from pathlib import Path

import pytest
from scenes import BLUE, RED, film, passing, said

import i2vcli


@pytest.fixture
def graph(write):
    """Person 1 passes person 2. Its rule file is gone, so only the graph knows `jog`."""
    rules = write("r.yaml", "rules: [{infer: jog, subject: person, while: [moving]}]")
    i2vcli.write_graph(i2vcli.infer(tracks=passing(), rules=rules), "a.graph.json")
    rules.unlink()
    return Path("a.graph.json")


def test_edits_find_the_relations_again_with_the_graphs_own_rules_and_are_undone(graph, i2v):
    before = graph.read_bytes()
    assert "object 3" in i2v("edit", graph, "--split", "1@0:03").err
    assert {(1, "jog", None), (3, "jog", None)} <= set(said(i2vcli.read_graph(graph)))
    assert not i2vcli.read_graph(graph).find("pass")
    assert set(said(i2vcli.edit(graph, merge="1, 3"))) == {(1, "jog", None), (1, "pass", 2)}
    edited = i2vcli.edit(graph, relabel="1=Van", delete="2")
    assert edited.labels_by_id() == {1: "van"} and not edited.find("jog")
    assert [edit.changes for edit in edited.edits][-1] == ["relabel 1=Van", "delete 2"]
    for _ in range(3):
        assert i2v("edit", graph, "--undo").code == 0
    assert graph.read_bytes() == before and "no edit to undo" in i2v("edit", graph, "--undo").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--delete 1 --merge 2,9", "--merge 2,9: the graph has no object 9"),
        ("--merge 1", "two objects or more"),
        ("--relabel 1", "as in 4=van"),
        ("--split 1@9", "in view from 0.0 to 6.0 s"),
        ("--delete person", "is not an id"),
        ("--undo --delete 1", "--undo alone"),
        ("", "give --merge"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(graph, i2v, flags, message):
    before, result = graph.read_bytes(), i2v("edit", graph, *flags.split())
    assert result.code == 2 and message in result.err and graph.read_bytes() == before


def test_other_rules_can_take_the_place_of_its_own(graph, write):
    edited = i2vcli.edit(graph, rules=[write("z.yaml", "zones: {gate: [[0.5, 0], [0.5, 1]]}")])
    assert edited.find("cross gate") and not edited.find("jog")
    assert i2vcli.edit(graph, delete="2").find("cross gate")


@pytest.mark.parametrize("flags", [(), ("--force",), ("--end", "1")])
@pytest.mark.parametrize("has_records", [True, False])
def test_a_batch_never_overwrites_an_edited_graph(blocks, i2v, monkeypatch, flags, has_records):
    Path("in").mkdir()
    film("in/a.mp4", lambda f: [(RED, 40 + f, 90), (BLUE, 300, 90)])
    i2v("infer", "in", "-o", "out")
    i2vcli.edit("out/a.graph.json", delete="2")
    edited = Path("out/a.graph.json").read_bytes()
    if not has_records:
        monkeypatch.setenv("I2V_CACHE", "elsewhere")
    assert i2v("infer", "in", "-o", "out", *flags).code == 0
    assert Path("out/a.graph.json").read_bytes() == edited
