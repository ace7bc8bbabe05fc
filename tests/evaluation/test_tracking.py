import json

import pytest
from scenes import passing

import i2vcli


def rows(identity, frames, left=1, rest="1,-1,-1,-1"):
    return "".join(f"{frame},{identity},{left},1,10,10,{rest}\n" for frame in frames)


@pytest.fixture
def score(i2v, write):
    def run(predicted, truth):
        files = write("p.txt", predicted), write("gt.txt", truth)
        return json.loads(i2v("evaluate", *files, "--task", "tracking", "--json").out)["all"]

    return run


def test_one_switch_halfway_worked_out_on_paper(score):
    scores = score(rows(1, [1, 2]) + rows(2, [3, 4]), rows(1, [1, 2, 3, 4]))
    expected = {"HOTA": 100 * 0.5**0.5, "DetA": 100, "AssA": 50, "IDF1": 50, "MOTA": 75}
    assert scores == pytest.approx(expected | {"recall": 100, "switches": 1})


def test_a_shifted_box_counts_up_to_its_overlap(score):
    assert score(rows(1, [1], left=3), rows(1, [1]))["HOTA"] == pytest.approx(100 * 13 / 19)


def test_finding_a_reflection_costs_nothing_but_an_ignored_car_does(score):
    predicted, truth = rows(1, [1]) + rows(2, [1], left=50), rows(1, [1], rest="1,1,1")
    assert score(predicted, truth + rows(2, [1], 50, "0,12,1"))["MOTA"] == 100
    assert score(predicted, truth + rows(2, [1], 50, "0,3,1"))["MOTA"] == 0


def test_only_the_classes_of_the_truth_are_scored():
    truth, predicted = passing(), passing()
    truth.objects.pop()
    predicted.objects[1].label = "car"
    i2vcli.write_graph(truth, "t.json")
    i2vcli.write_graph(predicted, "p.json")
    assert i2vcli.evaluate_tracking("p.json", "t.json")["all"]["HOTA"] == pytest.approx(100)
