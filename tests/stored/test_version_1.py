"""What users stored with the first release still opens, whole."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from scenes import RED, film
from stills import block_clip, tiny_backbone

import i2vcli
from i2v_plugins.adaptation.settings import AdaptSettings
from i2v_plugins.relations.embedding.model import EmbeddingModel
from i2v_plugins.relations.job import SggSettings
from i2vcli import registry
from i2vcli.backends import Detector
from i2vcli.config import checked, load_settings
from i2vcli.datasets.labels import read_labels
from i2vcli.rcb.loading import load_rules
from i2vcli.training.settings import TranslateSettings
from i2vcli.video.decode import first_picture

STORED = Path(__file__).with_name("version-1")


@pytest.fixture
def expected():
    with tarfile.open(STORED / "runs.tar.xz") as runs:
        runs.extractall(filter="data")
    return json.loads(Path("expected.json").read_text())


def test_a_graph_is_written_again_as_it_was():
    i2vcli.write_graph(i2vcli.read_graph(STORED / "campus.graph.json"), "again.json")
    before, after = (
        json.loads(file.read_text()) for file in (STORED / "campus.graph.json", Path("again.json"))
    )
    assert Path(after["video"].pop("path")).name == Path(before["video"].pop("path")).name
    assert after == before


def test_a_graph_still_finds_its_video(i2v):
    graph = STORED / "campus.graph.json"
    assert "warning" not in i2v("view", graph).err
    assert i2v("query", graph, "leave together", "--clips", "cut").code == 0
    assert len(list(Path("cut").iterdir())) == 1


def test_a_config_and_its_rules_still_find_their_relations():
    graph = i2vcli.Pipeline(STORED / "config.yaml").infer(tracks=STORED / "campus.graph.json")
    assert graph.find("person 4 leave together person 6") and graph.find("person enter lawn")
    assert not graph.find("follow")
    for model, command, key, value in (
        (AdaptSettings, "adapt", "base_options", {"round_steps": "100"}),
        (TranslateSettings, "translate", "translator", "colour"),
        (SggSettings, "train_sgg", "steps", 500),
    ):
        settings = checked(model, load_settings(model, command, STORED / "config.yaml", {}))
        assert getattr(settings, key) == value


def test_rules_may_still_build_on_every_predicate_that_was_shipped():
    shipped = (STORED / "shipped-predicates.txt").read_text().splitlines()
    assert len(shipped) > 200 and set(shipped) <= load_rules().fact_names()


@pytest.mark.parametrize("run", ["adapt", "adversarial"])
def test_an_adapted_detector_gives_the_same_scores(expected, run):
    options = {"model": run, "runtime": "torch", "device": "cpu", "min_score": 0}
    found = registry.create(Detector, "adapted", options).detect(
        first_picture(Path("stills/0.jpg"))
    )
    assert sorted(found.scores)[-3:] == pytest.approx(expected[run], abs=1e-4)


def test_a_relation_model_gives_the_same_scores(expected):
    model = EmbeddingModel(Path("sgg"))
    boxes = np.array([[[0, 0, 40, 100.0]], [[90, 40, 150, 100]]])
    embedded = model.embed_boxes(*boxes, np.array([["person", "crate"]]))
    assert model.scores(embedded, ["west", "east"])[0] == pytest.approx(expected["sgg"], abs=1e-4)


def test_translated_pictures_and_their_labels_open(expected):
    pictures, faults = read_labels(Path("translate"), need_pixels=True)
    assert [picture.labels for picture in pictures] == [["person"]] * 3 and not faults


@pytest.mark.parametrize(
    ("command", "run", "done"),
    [
        ("adapt", "adversarial", 1),
        ("translate", "translate", 1),
        pytest.param("train-sgg", "sgg", 60, marks=pytest.mark.slow),
    ],
)
def test_training_goes_on_from_a_checkpoint(i2v, expected, command, run, done):
    block_clip()
    tiny_backbone("tiny")
    result = i2v(command, "-o", run, "--steps", done + 1)
    assert result.code == 0 and f"resuming at step {done} of" in result.err, result.err


def test_a_plugin_written_for_the_first_release_still_works(install, monkeypatch, repository):
    monkeypatch.syspath_prepend(STORED)
    install("detectors", "red", "first_plugin:RedDetector")
    install("facts", "going-right", "first_plugin:GoingRight")
    film("a.mp4", lambda frame: [(RED, 20 + 6 * min(frame, 100 - frame), 80)], frames=100)
    graph = i2vcli.infer("a.mp4", detector="red", rules=repository / "examples/plugin/rules.yaml")
    assert graph.find("red thing turn back")
