import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from scenes import BLUE, GREEN, RED, backdrop, said

import i2vcli


@pytest.fixture
def run(write):
    """Three pictures of a red person who waves, and three of a blue one who lifts a crate."""
    pictures = []
    for number, colour in enumerate([RED, BLUE] * 3):
        pixels, x = backdrop(number, 400), 30 + 20 * number
        pixels[90:150, x : x + 30], pixels[90:150, 340:370] = colour, GREEN
        cv2.imwrite(f"{number}.png", np.ascontiguousarray(pixels[..., ::-1]))
        boxes = {"a": [x, 90, x + 30, 150], "idle": [340, 90, 370, 150]}
        things = [{"id": id, "label": "person", "box": box} for id, box in boxes.items()]
        things.append({"label": "crate", "box": [x + 25, 130, x + 45, 150]})
        relation = ["a", "wave"] if colour == RED else ["a", "lift", "crate"]
        pictures.append({"file": f"{number}.png", "objects": things, "relations": [relation]})
    labels = write("labels.json", json.dumps({"pictures": pictures}))
    report = i2vcli.train_sgg("run", images=labels, embedder="painter")
    assert report["held-out accuracy"] == 100
    return Path("run")


def test_a_handful_of_stills_teaches_actions_that_infer_finds(run, apart):
    learned = {(1, "wave", None), (2, "lift crate", None)}
    found = {one for one in said(i2vcli.infer(apart, model=run)) if one[1][:4] in ("wave", "lift")}
    assert found == learned and not learned & set(said(i2vcli.infer(apart)))


def test_a_probe_says_what_it_lacks(i2v, run, apart):
    assert "needs pixels" in i2v("infer", apart, "--model", run, "--no-pixels").err
    (run / "model/probe.json").write_text("{}")
    result = i2v("infer", apart, "--model", run)
    assert result.code == 1 and result.err.count("\n") == 1 and "probe.json" in result.err
