import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from ruamel.yaml import YAML
from scenes import passing

import i2vcli
from i2vcli.errors import I2VError
from i2vcli.schemas import graph_schema, rule_schema
from i2vcli.tracks.sources import read_one

STORED = Path(__file__).parents[1] / "stored/version-1/street.graph.json"


def test_a_stored_version_1_graph_opens_whole():
    graph = i2vcli.read_graph(STORED)
    assert np.isnan(graph.objects[0].boxes[1]).all()
    graph.video.path = "street.mp4"
    i2vcli.write_graph(graph, "again.json")
    assert json.loads(Path("again.json").read_text()) == json.loads(STORED.read_text())


def test_the_published_schemas_are_current_and_fit_real_files(repository):
    for name, schema in (("scene-graph", graph_schema()), ("rules", rule_schema())):
        assert json.loads((repository / f"docs/{name}.schema.json").read_text()) == schema
    i2vcli.write_graph(i2vcli.infer(tracks=passing(pan=10)), "a.json")
    jsonschema.validate(json.loads(Path("a.json").read_text()), graph_schema())
    for file in (repository / "rules").glob("*.yaml"):
        jsonschema.validate(YAML(typ="safe").load(file), rule_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"rules": [{"infer": "a", "sequnce": ["b"]}]}, rule_schema())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ("[12, 15]", "[12, 16]", "3 boxes"),
        ('"object": 2', '"object": 9', "not listed"),
        ("96.0", "NaN", "finite"),
        ('"relations"', "relations", "not valid JSON"),
    ],
)
def test_a_broken_graph_names_its_fault(write, old, new, cause):
    with pytest.raises(I2VError, match=cause):
        i2vcli.read_graph(write("a.json", STORED.read_text().replace(old, new)))


def test_endless_nesting_is_refused(write):
    with pytest.raises(I2VError, match="nested"):
        i2vcli.read_graph(write("a.json", "[" * 200_000))


ROWS = "1,4,11,21,30.5,60,1,-1,-1,-1\n3,4,15,21,30.5,60,1,-1,-1,-1\n"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n\r\n"),
        ROWS.replace(",", ";").replace(".", ","),
        ROWS.replace(",", "\t").encode("utf-16"),
        ROWS.replace(",", " "),
        "My tracks\nframe,id,left,top,width,height\n" + ROWS + ",,,,\n",
        ROWS.replace("-1,-1,-1", "4.25,7.5,0"),
        ROWS + "2,9,1,1,5,5,0,-1,-1,-1\n",
    ],
)
def test_mot_files_read_the_same_however_they_were_saved(write, text):
    (track,) = read_one(write("t.txt", text)).objects
    assert (track.id, track.label, track.frames) == (4, "person", (0, 3))
    np.testing.assert_equal(track.boxes[:2], [[10, 20, 40.5, 80], [np.nan] * 4])


@pytest.mark.parametrize("row", ["0,5,1,1,5,5", "4,4,1,1", "4,4,1,1,x,5", "3,4,1,1,5,5"])
def test_a_bad_mot_row_is_named_by_its_line(write, row):
    with pytest.raises(I2VError, match=r"t\.txt:3: "):
        read_one(write("t.txt", ROWS + row))


def test_a_mot_sequence_gives_its_rate_and_labels(write):
    write("s/seqinfo.ini", "[Sequence]\nframeRate=7\nimWidth=640\nimHeight=480\nseqLength=9\n")
    write("s/gt/labels.txt", "Dog\nTraffic_Light\n")
    write("s/gt/gt.txt", "1,1,1,1,5,5,1,2,1\n")
    graph = read_one(Path("s"))
    assert (graph.video.fps, graph.video.frames, graph.objects[0].label) == (7, 9, "traffic light")


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n\r\n"])
@pytest.mark.parametrize("spelled", [str, str.upper])
def test_the_files_beside_a_mot_file_are_read_as_people_save_them(write, end, spelled):
    write(spelled("seqinfo.ini"), spelled(end.join(["[Sequence]", 'frameRate = "7.5"  ; cam 2'])))
    write(spelled("labels.txt"), end.join(["", "person", "dog", ""]))
    graph = read_one(write("gt.txt", "1,1,5,5,9,9,1,2,1"))
    assert (graph.video.fps, graph.objects[0].label) == (7.5, "dog")


def test_an_empty_seqinfo_is_not_taken_for_30_frames_a_second(write):
    write("seqinfo.ini", "")
    with pytest.raises(I2VError, match=r"seqinfo\.ini: .* states nothing"):
        read_one(write("gt.txt", "1,1,5,5,9,9"))
