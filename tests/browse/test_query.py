import csv
import json
from pathlib import Path

import pytest

import i2vcli
from i2vcli.video.decode import Video


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*", [0, 1, 2, 3]),
        ("person * sports ball", [0]),
        ("Person Walk_Past Sports-Ball", [0]),
        ("person * bicycle", [1]),
        ("sports ball * person", []),
        ("* *past|enter *", [0, 2]),
        ("walk past", [0]),
        ("person enter", [2]),
        ("* * back door", [2]),
        ("person 1 * *", [0, 1, 2]),
        ("person 2 * *", []),
        ("sports ball", [0, 3]),
        ("sports ball *", []),
        (", move with,", [1]),
        ("* sports ball *", []),
    ],
)
def test_patterns(graph, pattern, expected):
    assert graph.find(pattern) == [graph.relations[number] for number in expected]
    assert len(i2vcli.query(["a.graph.json"], pattern)) == len(expected)


def test_filters(i2v, graph):
    def predicates(*filters):
        return [
            row["predicate"]
            for row in json.loads(i2v("query", ".", "person", "--json", *filters).out)
        ]

    assert predicates("--min-score", 0.7) == ["walk past", "enter"]
    assert predicates("--min-duration", "2s", "--max-duration", "0:02") == ["walk past"]
    assert predicates("--start", 2, "--end", 2.5) == ["move with", "enter"]


def test_totals_count_shared_time_once_and_keep_videos_apart(i2v, graph):
    i2vcli.write_graph(graph, "more/a.graph.json")
    rows = json.loads(i2v("query", ".", "person", "--count", "object", "--json").out)
    people = [
        (row["video"], row["relations"], row["seconds"])
        for row in rows
        if row["name"] == "person 1"
    ]
    assert people == [("a", 3, 4), ("more_a", 3, 4)]
    assert "back door" in i2v("query", ".", "*", "--count", "zone").out


def test_csv_holds_no_formula(i2v, graph, nasty):
    rows = list(csv.DictReader(i2v("query", "a.graph.json", "*", "--csv").out.splitlines(True)))
    assert rows[3]["predicate"] == rows[3]["subject"] == f"'{nasty}"


def test_clips_cover_their_moments_and_stay_in_their_folder(i2v, graph):
    assert i2v("query", "a.graph.json", "* * *", "--start", 2, "--clips", "cut").code == 0
    lengths = [Video(clip).stated_s for clip in sorted(Path("cut").iterdir())]
    assert lengths == pytest.approx([3.5, 2, 1.5], abs=0.05)


def test_mistakes_are_named(i2v, graph, write):
    assert 'Did you mean "person"' in i2v("query", "a.graph.json", "persn * *").err
    assert "pattern comes last" in i2v("query", "person", "a.graph.json").err
    assert "not valid JSON" in i2v("query", write("b.json", "{"), "*").err
    Path("a.mp4").unlink()
    assert "its video is not at" in i2v("query", "a.graph.json", "*", "--clips", "cut").err


def test_a_moment_holds_what_is_in_view(graph):
    moment = graph.at(2.0)
    assert (moment.frame, list(moment.boxes)) == (50, [1, 2, 4])
    assert [relation.predicate for relation in moment.relations] == ["move with", "enter"]
    assert not graph.at(99).boxes and not graph.at(-1).boxes
