import os
import pickle
from pathlib import Path

import numpy as np
from annotations import annotate
from ruamel.yaml import YAML
from scenes import passing

import i2vcli
from i2vcli.graph.model import Relation

SIDES = [(1, "walk_left", 2, 0, 30), (1, "walk_left", 2, 15, 70), (1, "walk_right", 2, 80, 150)]


def labelled():
    for number in range(4):
        event = [(1, "walk_past", 2, 40, 110)] * (number < 3)
        annotate(f"train/{number}.json", passing(), SIDES + event)


def rules_in(path):
    return YAML(typ="safe").load(Path(path))["rules"]


def test_pieces_are_merged_and_the_pattern_is_counted_and_fires(i2v):
    labelled()
    assert i2v("build-rcb", "train", "-o", "mined.yaml").code == 0
    (rule,) = rules_in("mined.yaml")
    assert rule["sequence"] == ["left of", "right of"] and rule["each"] == {"gait": ["walk"]}
    assert (rule["support"], rule["confidence"]) == (3, 0.75)
    graph = i2vcli.infer(tracks=passing(), rules="mined.yaml", all_relations=True)
    assert "walk past from left of > right of" in {r.because.rule for r in graph.relations}


def test_mining_again_keeps_comments_edits_and_deletions(i2v, write):
    labelled()
    own = "# mine\nversion: 1\nrules:\n  - infer: 'on'  # keep\n    while: [above]\n"
    path = write("mined.yaml", own)
    i2v("build-rcb", "train", "-o", path)
    assert path.read_text().startswith(own) and len(rules_in(path)) == 2
    text = path.read_text()
    for edited in (text.replace("weight: 0.5", "weight: 0.9"), own + text[text.index("mined:") :]):
        path.write_text(edited)
        assert i2v("build-rcb", "train", "-o", path).code == 0
        assert path.read_text() == edited != text


def test_action_genome_gives_the_papers_example(i2v, write):
    contacts = {10: "lying_on", 30: "lying_on", 50: "lying_on", 70: "sitting_on", 90: "sitting_on"}
    frames = {
        f"V{video}.mp4/{number:06}.png": [{"class": "bed", "contacting_relationship": [contact]}]
        for video in range(3)
        for number, contact in contacts.items()
    }
    write("ag/object_bbox_and_relationship.pkl", pickle.dumps(frames))
    assert "Charades_v1_train.csv" in i2v("build-rcb", "ag", "-o", "r.yaml").err
    write("ag/Charades_v1_classes.txt", "c133 Someone is awakening in bed\nc026 Holding a book\n")
    write(
        "ag/Charades_v1_train.csv",
        "id,actions\n" + "".join(f"V{n},c133 0 4;c026 0 4\n" for n in range(3)),
    )
    i2v("build-rcb", "ag", "-o", "r.yaml")
    assert [(r["infer"], r["sequence"]) for r in rules_in("r.yaml")] == [
        ("awakening in", ["lie on", "sit on"])
    ]


def test_a_pickle_runs_no_code(i2v, write):
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    result = i2v("build-rcb", write("a.pkl", pickle.dumps(Payload())), "-o", "r.yaml")
    assert "only plain data" in result.err and not Path("ran").exists()


def test_a_mined_rule_that_does_not_help_on_held_out_videos_is_left_out(i2v):
    for number in range(12):  # The shipped rules already find this event.
        annotate(f"train/{number}.json", passing(), [*SIDES, (1, "walk_past", 2, 40, 110)])
    result = i2v("build-rcb", "train", "-o", "mined.yaml")
    assert "added 0 rules" in result.err and "Left out 1 rule" in result.err


def test_a_mined_rule_that_helps_is_kept(i2v):
    for number in range(12):
        graph = passing()
        graph.relations = [
            Relation(
                subject=1,
                predicate=name,
                object=2,
                kind=kind,
                frames=span,
                seconds=np.divide(span, 25),
                score=1,
            )
            for name, kind, span in (
                ("left of", "static", (0, 70)),
                ("right of", "static", (80, 150)),
                ("snub", "dynamic", (0, 150)),
            )
        ]
        graph.made_with.i2v = "1"
        i2vcli.write_graph(graph, f"train/{number}.json")
    assert "added 1 rule" in i2v("build-rcb", "train", "-o", "mined.yaml").err


def test_fitting_moves_a_threshold_and_leaves_the_rest_of_the_file(i2v, write):
    for number in range(2):
        annotate(f"train/{number}.json", passing(), [(1, "hail", 2, 56, 94)])
    text = (
        "rules:\n- infer: hail  # over: 1\n  while: [{measure: distance, under: 2.4, soft: 0.01}]\n"
    )
    result = i2v("build-rcb", "train", "--fit", write("r.yaml", text), "-o", "fitted.yaml")
    assert result.code == 0 and "changed 1 number" in result.err
    assert Path("fitted.yaml").read_text() == text.replace("2.4", "1.8")
