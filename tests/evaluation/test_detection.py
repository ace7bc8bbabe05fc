import json

import numpy as np
import pytest
from scenes import RED, film
from stills import block_pictures

from i2vcli.backends import Detections
from i2vcli.evaluation.detection import Scored, detection_scores


def picture(true, found, ignored=()):
    def boxes(places):
        return np.array([[x, 0, x + 10, 10] for x in places], float).reshape(-1, 4)

    scores = np.linspace(0.9, 0.5, len(found))
    detections = Detections(boxes(found), scores, np.zeros(len(found), int))
    return Scored(boxes(true), np.zeros(len(true), int), np.isin(true, ignored), detections)


def test_ap_of_a_ranking_worked_out_on_paper():
    # Right, a repeat, ignored, right; one of three is missed: (1 + 2/3 + 0) / 3.
    scores = detection_scores([picture([0, 20, 40, 60], [0, 1, 60, 20], ignored=[60])], ["a"])["a"]
    assert scores["AP50 VOC"] == pytest.approx(100 * 5 / 9) and scores["boxes"] == 3
    assert scores["AP50 COCO"] == pytest.approx(100 * (34 + 33 * 2 / 3) / 101)


def test_voc_style_agrees_with_pycocotools_on_many_pictures():
    random, pictures = np.random.default_rng(0), []
    for _ in range(200):
        pictures.append(one := picture([0, 30, 60], random.normal([0, 30, 60, 30], 3)))
        one.found.scores = random.random(4)
    scores = detection_scores(pictures, ["a"])["all"]
    assert 30 < scores["AP50 VOC"] < 90 and abs(scores["AP50 VOC"] - scores["AP50 COCO"]) < 0.6


def test_finding_nothing_scores_zero():
    assert detection_scores([picture([0], [])], ["a"])["a"]["AP COCO"] == 0


def test_a_detector_is_scored_on_pictures_and_on_frames(i2v, blocks, write):
    def scored(truth, *more):
        result = i2v("evaluate", "blocks", truth, "--task", "detection", "--json", *more)
        return json.loads(result.out)["person"] if result.code == 0 else result.err

    assert scored(block_pictures())["AP50 VOC"] == 100
    rows = [
        f"{n + 1},1,{41 + 4 * n},81,30,60,1,1,1\n{n + 1},2,300,9,30,60,1,1,0.2\n" for n in range(20)
    ]
    write("seq/gt.txt", "".join(rows))
    assert "video is not beside it" in scored("seq/gt.txt")
    film("seq/seq.mp4", lambda frame: [(RED, 40 + 4 * frame, 80)], frames=20)
    on_frames = scored("seq/gt.txt", "--every", 5, "--start", 0.2)
    assert (on_frames["AP50 VOC"], on_frames["boxes"]) == (100, 3)
    write("seq/labels.txt", "worker")
    assert "share no class" in scored("seq/gt.txt")
    assert scored("seq/gt.txt", "--label-map", write("m.yaml", "person: worker"))["boxes"] == 20
