"""The example clip with stored detections: a floor for the quality of tracking."""

import csv
from pathlib import Path

import numpy as np
import pytest

import i2vcli
from i2vcli.backends import Detections, Optionless

HERE = Path(__file__).parent


class Replay(Optionless):
    labels = ("person", "car", "truck")
    even_score = 0.85

    def __init__(self, options):
        with (HERE / "campus-detections.csv").open() as file:
            rows = [row for row in csv.reader(file) if row[1] in self.labels]
        self.table = np.array(
            [[row[0], self.labels.index(row[1]), *row[2:]] for row in rows], float
        )

    def detect(self, frame):
        own = self.table[self.table[:, 0] == frame.index]
        return Detections(own[:, 3:], own[:, 2], own[:, 1].astype(int))


@pytest.fixture
def scores(install, monkeypatch, repository):
    monkeypatch.syspath_prepend(HERE)
    install("detectors", "replay", "test_replay:Replay")

    def replay(**settings):
        clip = repository / "examples/campus.mp4"
        graph = i2vcli.infer(clip, detector="replay", pixels=False, **settings)
        i2vcli.write_graph(graph, "campus.graph.json")
        return i2vcli.evaluate_tracking("campus.graph.json", HERE / "campus-reference.txt")["all"]

    return replay


def test_the_default_tracker_keeps_its_quality(scores):
    found = scores()
    assert found["HOTA"] >= 72 and found["IDF1"] >= 88


def test_the_plain_iou_tracker_follows_people_when_every_frame_is_detected(scores):
    assert scores(tracker="iou", every=1)["HOTA"] >= 62
