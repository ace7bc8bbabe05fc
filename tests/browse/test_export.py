"""Each format is read back by a reader that is not ours."""

import csv
from pathlib import Path

import av
import networkx
import numpy as np
import pydot
import pytest
from pycocotools.coco import COCO

import i2vcli


def exported(format):
    (file,) = i2vcli.export(["a.graph.json"], format)
    return str(file)


def test_coco(graph):
    dataset = COCO(exported("coco"))
    assert (len(dataset.imgs), len(dataset.anns)) == (100, 399)
    (person,) = dataset.loadAnns(dataset.getAnnIds(11, dataset.getCatIds(["person"])))
    assert (person["bbox"], person["track_id"]) == ([60, 80, 30, 60], 1)


def test_mot(graph):
    rows = np.loadtxt(exported("mot"), delimiter=",")
    assert rows.shape == (399, 10) and rows[4, :6].tolist() == [2, 1, 43, 81, 30, 60]
    assert i2vcli.evaluate_tracking("a.txt", "a.graph.json")["all"]["HOTA"] == pytest.approx(100)


def test_graphml(graph, nasty):
    network = networkx.read_graphml(exported("graphml"), force_multigraph=True)
    assert network.nodes["4"]["label"] == nasty.replace("\n", " ")
    assert ("1", "zone back door", "enter") in network.edges(data="predicate")
    assert network.number_of_edges() == graph.to_networkx().number_of_edges() == 4


def test_graphviz(graph):
    (drawing,) = pydot.graph_from_dot_file(exported("graphviz"), "utf-8")
    assert (len(drawing.get_nodes()), len(drawing.get_edges())) == (5, 4)
    assert drawing.get_edges()[0].get_label() == '"walk past 0.0–2.0 s"'


def test_webvtt(graph):
    with av.open(exported("webvtt")) as container:
        cues = [
            (float(p.pts * p.time_base), bytes(p).decode()) for p in container.demux() if p.size
        ]
    assert len(cues) == 4 and cues[2] == (2, "person 1 enter back door")
    assert "<" not in cues[3][1]


def test_text_has_a_line_for_each_object_and_event(graph):
    lines = Path(exported("text")).read_text().splitlines()
    assert lines[0].startswith("Video a, 0.0 to 4.0 s. Person 1 walks past sports ball 2.")
    assert sum(" s: " in line for line in lines) == 4 + 4
    assert "0.0 to 2.0 s: person 1 walks past sports ball 2 (0.9)." in lines


def test_many_graphs_make_one_csv_or_a_folder(i2v, graph):
    i2vcli.write_graph(graph, "b.graph.json")
    assert i2v("export", ".", "--format", "CSV", "-o", "all.csv").code == 0
    with Path("all.csv").open(newline="") as file:
        assert [row["video"] for row in csv.DictReader(file)] == [*"aaaabbbb"]
    i2v("export", ".", "--format", "webvtt", "-o", "subtitles")
    assert sorted(file.name for file in Path("subtitles").iterdir()) == ["a.vtt", "b.vtt"]


@pytest.mark.parametrize("output", ["a.graph.json", "a.mp4"])
def test_an_export_never_replaces_the_graph_or_its_video(i2v, graph, output):
    assert "is also an input" in i2v("export", "a.graph.json", "--format", "csv", "-o", output).err
