import json

import numpy as np
import protocol
import pytest
from annotations import annotate
from hypothesis import given
from hypothesis import strategies as st
from scenes import passing

from i2vcli.evaluation.relations import (
    Instance,
    average_precision,
    match_video,
    summarise,
    volume_iou,
)

TRUE = [(1, "walk_past", 2, 40, 110), (1, "walk_left", 2, 0, 70), (2, "stand_right", 1, 0, 70)]


def test_volume_iou_sums_inclusive_pixels_over_frames():
    first, second = np.array([[0, 0, 9, 9]] * 4), np.array([[0, 0, 8, 9]] * 4)
    words = ("a", "b", "c")
    pair = Instance(words, 1, 0, 4, first, first), Instance(words, 1, 1, 5, second, first)
    assert volume_iou(*pair) == pytest.approx(270 / (400 + 360 - 270))


def test_average_precision_takes_the_best_later_precision():
    assert average_precision(np.array([False, True, True]), 4) == pytest.approx((2 / 3 + 2 / 3) / 4)


@st.composite
def relation(draw):
    start, length = draw(st.integers(0, 3)), draw(st.integers(2, 6))
    paths = [
        [[x + n, 0, x + n + 9, 9] for n in range(start, start + length)]
        for x in draw(st.tuples(*[st.integers(0, 3)] * 2))
    ]
    return {
        "triplet": ("dog", draw(st.sampled_from("abc")), "cat"),
        "score": draw(st.integers(0, 3)),
        "duration": (start, start + length),
        **dict(zip(("sub_traj", "obj_traj"), paths, strict=True)),
    }


@given(
    st.lists(
        st.tuples(st.lists(relation(), max_size=9), st.lists(relation(), min_size=1, max_size=5)),
        min_size=1,
        max_size=3,
    )
)
def test_scores_equal_the_plain_loop(videos):
    def instances(rows):
        return [
            Instance(
                r["triplet"],
                r["score"],
                *r["duration"],
                np.array(r["sub_traj"]),
                np.array(r["obj_traj"]),
            )
            for r in rows
        ]

    ours = summarise({n: match_video(*map(instances, video)) for n, video in enumerate(videos)})
    expected = protocol.scores(*(dict(enumerate(side)) for side in zip(*videos, strict=True)))
    assert {key: ours[key] for key in expected} == pytest.approx(expected)


def splits(i2v, *arguments):
    return json.loads(i2v("evaluate", *arguments, "--json").out)["splits"]


def test_truth_scores_100_against_itself_in_every_split(i2v):
    annotate("test/a.json", passing(), TRUE)
    annotate("train/b.json", passing(), TRUE[1:])
    scored = splits(i2v, "test", "test", "--train", "train")
    assert {name: (s["mAP"], s["relations"]) for name, s in scored.items()} == {
        "all": (100, 3),
        "static": (100, 2),
        "dynamic": (100, 1),
        "zero-shot": (100, 1),
    }
    assert "walk past" in i2v("evaluate", "test", "test").out


def test_graphs_and_the_benchmarks_file_score_alike(i2v):
    for name in "ab":
        annotate(f"test/{name}.json", passing(), TRUE)
    i2v("infer", "--tracks", "test", "--all-relations", "-o", "graphs")
    i2v("infer", "--tracks", "test", "--format", "vidvrd", "-o", "all.json")
    with open("all.json") as file:  # noqa: PTH123
        assert ["person", "walk_past", "person"] in [
            r["triplet"] for r in json.load(file)["results"]["b"]
        ]
    assert splits(i2v, "graphs", "test") == splits(i2v, "all.json", "test")
    assert splits(i2v, "all.json", "test")["all"]["mAP"] > 40


def test_a_video_without_predictions_scores_zero(i2v):
    for name in "ab":
        annotate(f"test/{name}.json", passing(), TRUE)
    assert splits(i2v, "test/a.json", "test")["all"]["mAP"] == 50


def test_sharing_no_video_or_no_word_is_a_message_and_not_a_zero(i2v):
    truth = annotate("test/a.json", passing(), TRUE)
    for name, cause in (("b", "share no video"), ("a", "share no predicate")):
        result = i2v(
            "evaluate", annotate(f"{name}.json", passing(), [(1, "greet", 2, 0, 9)]), truth
        )
        assert (result.code, result.out) == (1, "") and cause in result.err


def test_a_short_graph_is_pointed_out(i2v):
    truth = annotate("test/a.json", passing(), [(1, "pass", 2, 0, 150)])
    i2v("infer", "--tracks", truth)
    assert "--all-relations" in i2v("evaluate", "a.graph.json", truth).err
