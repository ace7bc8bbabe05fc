import json
import os
import shutil
import socket
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from scenes import BlockDetector
from stills import block_clip, block_pictures, tiny_backbone
from torchvision.models.detection import fasterrcnn_resnet50_fpn

import i2vcli
from i2v_plugins.adaptation import training as trainer
from i2v_plugins.adaptation.settings import AdaptSettings
from i2v_plugins.adaptation.start import apply_start, read_start
from i2v_plugins.adaptation.step import as_detector
from i2v_plugins.detectors.faster_rcnn.card import RunCard
from i2v_plugins.detectors.faster_rcnn.network import FasterRcnn
from i2v_plugins.detectors.faster_rcnn.weights import load_detector
from i2vcli import registry
from i2vcli.backends import Adapter, Detector
from i2vcli.boxes import iou
from i2vcli.config import checked, load_settings
from i2vcli.datasets.classes import read_label_map
from i2vcli.datasets.labels import read_labels
from i2vcli.errors import I2VError
from i2vcli.training import loop
from i2vcli.video.decode import first_picture
from i2vcli.video.frame import Frame

SMALL = {"size": 192, "crop": 192, "batch": 1, "report_s": 0, "frozen_stride": 2, "device": "cpu"}
SMALL |= {"teacher": "none"}
ADVERSARIAL = ("da-faster", "sw-faster", "hierarchical")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    paths = {
        "source": block_pictures(folder / "stills"),
        "target": block_clip(folder / "clip.mp4"),
        "backbone": tiny_backbone(folder / "tiny"),
    }
    return {key: str(path) for key, path in paths.items()}


@pytest.fixture(scope="module")
def trained(inputs, tmp_path_factory):
    run = tmp_path_factory.mktemp("trained") / "run"
    i2vcli.adapt(run, base="source-only", steps=150, learning_rate=1e-3, **inputs, **SMALL)
    return run


@pytest.fixture
def small(inputs, write):
    """`./i2v.yaml` holds the small settings, and runs detectors without an export."""
    in_torch = {"detector_options": {"runtime": "torch"}, "pixels": False}
    write("i2v.yaml", json.dumps({"adapt": SMALL | inputs, "infer": in_torch}))


def weights(run):
    return load_file(Path(run, "detector.safetensors"))


def test_a_moved_run_finds_the_block_through_onnx_and_says_what_it_knows(
    i2v, trained, inputs, monkeypatch
):
    monkeypatch.setenv("I2V_CACHE", "cache")
    shutil.copytree(trained, "moved")
    frame = first_picture(Path(inputs["target"]))
    onnx, in_torch = (
        registry.create(
            Detector, "adapted", model="moved", runtime=runtime, int8=False, device="cpu"
        ).detect(frame)
        for runtime in ("auto", "torch")
    )
    assert iou(onnx.boxes[0], np.array([40, 80, 70, 140])) > 0.5
    assert np.allclose(onnx.boxes, in_torch.boxes, atol=0.1)
    Path("i2v.yaml").write_text("{detector_options: {int8: false}, pixels: false}")
    result = i2v("infer", inputs["target"], "--detector", "moved")
    assert "moved knows: person." in result.err and "(1 person)" in result.err


@pytest.mark.parametrize(
    ("base", "propagate"),
    [
        pytest.param(base, way, marks=[pytest.mark.slow] * (way != "both"))
        for base in ADVERSARIAL
        for way in ("none", "spatial", "both")
    ]
    + [("self-train", "none")],
)
def test_every_method_trains_and_then_infers(i2v, small, trained, inputs, base, propagate):
    result = i2v(
        "adapt",
        "--base",
        base,
        "--propagate",
        propagate,
        "--init",
        trained,
        "--steps",
        2,
        "-o",
        "run",
    )
    assert result.code == 0, result.err
    losses = json.loads(Path("run/metrics.jsonl").read_text())["losses"]
    assert ("footage" in losses) == ("self-train" in base)
    has_instances = base in ("da-faster", "hierarchical") or propagate != "none"
    assert ("instance domain" in losses) == has_instances and all(losses.values())
    assert "(1 person)" in i2v("infer", inputs["target"], "--detector", "run").err


def test_new_classes_do_not_drown_out_those_that_the_start_knows(trained, inputs):
    start, labels = read_start(str(trained)), ["person", *"abcdefghijklmn"]
    network = FasterRcnn(
        RunCard(labels=labels, backbone=start.backbone, shape="light", short_side=192)
    )
    apply_start(network, start)
    found = as_detector(network.eval()).detect(first_picture(Path(inputs["target"])))
    assert found.classes[0] == 0 and found.scores[0] > 0.5


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_weights(small, trained, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_S", 0)
    monkeypatch.setattr(loop, "LOG_STEPS", 2)
    settings = {
        "base": "self-train,sw-faster",
        "propagate": "both",
        "init": str(trained),
        "steps": 6,
    }
    settings["base_options"] = {"round_steps": 3}
    i2vcli.adapt("whole", **settings)
    after_step = trainer.Student.after_step

    def dying(model):
        if model.done == 4:
            raise KeyboardInterrupt
        after_step(model)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer.Student, "after_step", dying)
        i2vcli.adapt("resumed", **settings)
    i2vcli.adapt("resumed")
    torch.testing.assert_close(weights("resumed"), weights("whole"), rtol=0, atol=0)


@pytest.mark.slow
def test_without_a_source_a_teacher_labels_the_footage(i2v, install, inputs, write):
    install("detectors", "blocks", "scenes:BlockDetector")
    write("i2v.yaml", json.dumps(SMALL | {"learning_rate": 1e-3, "backbone": inputs["backbone"]}))
    result = i2v("adapt", "--target", inputs["target"], "--teacher", "blocks", "--steps", 250)
    report = json.loads(Path("runs/adapt/report.json").read_text())
    assert result.code == 0 and report["classes"] == ["person"]
    assert 0.8 <= report["detectors"]["after"]["detections per frame"] <= 1.5


def test_the_report_compares_detectors_and_plots_features(small, trained, monkeypatch):
    blocks = BlockDetector(None)
    monkeypatch.setattr("i2v_plugins.adaptation.report.build_detector", lambda *_: blocks)
    report = i2vcli.adapt("run", base="source-only", init=str(trained), steps=1, report_s=2)
    assert list(report["detectors"]) == ["before", "after", "default"]
    assert all(row["tracks"] == 1 for row in report["detectors"].values())
    assert report["verdict"].startswith("Use the run")
    assert 0 < report["JS divergence"]["after"] <= 1
    assert all(cv2.imread(f"run/{name}").std() > 9 for name in ("detections.jpg", "features.png"))


def test_the_report_advises_against_a_run_that_has_learned_nothing(small, monkeypatch):
    blocks = BlockDetector(None)
    monkeypatch.setattr("i2v_plugins.adaptation.report.build_detector", lambda *_: blocks)
    report = i2vcli.adapt("run", base="source-only", steps=1, report_s=2)
    assert report["verdict"].startswith("Keep the default")


def test_a_teacher_labels_the_classes_that_it_knows_beside_a_source(small, install, trained):
    install("detectors", "blocks", "scenes:BlockDetector")
    i2vcli.adapt("run", init=str(trained), teacher="blocks", steps=1)
    assert json.loads(Path("run/teacher-labels.json").read_text())["rows"]
    assert not list(Path("run").glob("labels-at-*"))


@pytest.mark.slow
def test_a_start_learns_the_cameras_look_before_it_labels(small, trained):
    i2vcli.adapt("look", init=str(trained), steps=3)
    i2vcli.adapt("plain", init=str(trained), steps=3, imitate=0)
    made = [str(file) for file in sorted(Path().glob("*/labels-at-*"))]
    assert made == ["look/labels-at-1.json", "plain/labels-at-0.json"]


def test_a_run_that_brightens_finds_the_block_in_the_dark(small, trained, inputs):
    i2vcli.adapt("run", init=str(trained), base="source-only", brighten=True, steps=1)
    lit = first_picture(Path(inputs["target"]))
    dark = Frame.of(lit.rgb() // 16)
    detectors = (as_detector(load_detector(run)) for run in (Path("run"), trained))
    own, usual = (one.detect(dark).scores.max(initial=0) for one in detectors)
    assert own > 0.5 > usual


def test_a_laptop_starts_from_the_default_detector_only_if_it_may_teach():
    taught, fair = (AdaptSettings(preset="laptop", teacher=name) for name in (None, "none"))
    assert (taught.backbone, fair.backbone) == ("default", "resnet18")
    assert AdaptSettings(preset="laptop", backbone="resnet18").frozen_stride == fair.frozen_stride


def test_a_collapsed_run_says_so_and_is_no_detector(i2v, small, trained, inputs, monkeypatch):
    def blind(model):
        model.average.roi_heads.box_predictor.cls_score.bias[0] = 99

    monkeypatch.setattr(trainer.Student, "after_step", blind)
    result = i2v("adapt", "--base", "source-only", "--init", trained, "--steps", 1, "-o", "run")
    assert result.code == 1 and "collapsed" in result.err
    assert "holds no trained detector" in i2v("infer", inputs["target"], "--detector", "run").err


def test_mistakes_in_the_call_name_their_fix(i2v, trained, inputs):
    both = ("--source", inputs["source"], "--target", inputs["target"])
    for arguments, message in {
        ("--base", "sw-faster"): "needs --source and --target. For example",
        (*both, "--base", "sw-fast"): 'Did you mean "sw-faster"',
        (*both, "--propagate", "both"): "needs an adversarial --base",
        (*both, "--classes", "persn"): 'Did you mean "person"',
        (*both, "--backbone", "resnet0"): 'backbone "resnet0" does not load',
        (*both, "--init", trained, "--backbone", "resnet18"): "has no weights for",
        ("--base", "da-faster", "-o", trained): "was made with base",
    }.items():
        result = i2v("adapt", *arguments)
        assert result.code and message in result.err.splitlines()[-1]
    assert not Path("runs").exists()


def test_weights_that_would_run_code_are_refused():
    class Payload:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    torch.save({"model": Payload()}, "bad.pth")
    with pytest.raises(I2VError, match="does not load"):
        read_start("bad.pth")
    assert not Path("ran").exists()


def test_torchvisions_coco_detector_is_taken_over_layer_for_layer():
    torch.manual_seed(0)
    theirs = fasterrcnn_resnet50_fpn(weights_backbone=None).eval()
    torch.save({"model": theirs.state_dict(), "args": Namespace(epochs=26)}, "coco.pth")
    start = read_start("coco.pth")
    ours = FasterRcnn(
        RunCard(
            labels=["forklift", "aeroplane"],
            backbone=start.backbone,
            shape=start.shape,
            short_side=192,
        )
    )
    apply_start(ours, start)
    pictures, boxes = (
        torch.rand(1, 3, 192, 256),
        [torch.tensor([[9.0, 9, 60, 90], [0, 0, 250, 190]])],
    )
    with torch.no_grad():
        pooled = theirs.roi_heads.box_roi_pool(theirs.backbone(pictures), boxes, [(192, 256)])
        expected = theirs.roi_heads.box_predictor(theirs.roi_heads.box_head(pooled))[0]
        found = ours.roi_heads.box_predictor(
            ours.describe(ours.backbone(pictures)[1], boxes[0][None])[1]
        )[0]
    torch.testing.assert_close(found[:, [0, 2]], expected[:, [0, 5]], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("translator", ["camera", "colour", "cyclegan"])
def test_a_translated_dataset_keeps_sizes_and_labels_and_feeds_adapt(
    i2v, small, inputs, translator
):
    both = ("--source", inputs["source"], "--target", inputs["target"])
    assert i2v("translate", *both, "--translator", translator, "--steps", 2, "-o", "mid").code == 0
    before, after = (read_labels(Path(p), need_pixels=True)[0] for p in (inputs["source"], "mid"))
    assert [(p.size, p.boxes.tolist()) for p in before] == [
        (p.size, p.boxes.tolist()) for p in after
    ]
    assert cv2.norm(cv2.imread(before[0].path), cv2.imread(after[0].path), cv2.NORM_INF) > 9
    assert Path("mid/before-after.jpg").is_file()
    assert i2v("adapt", "--base", "source-only", "--intermediate", "mid", "--steps", 1).code == 0


def test_the_example_configs_are_valid(repository):
    configs = sorted((repository / "examples" / "configs").rglob("*.yaml"))
    for config in (one for one in configs if "labels" not in one.name):
        settings = checked(AdaptSettings, load_settings(AdaptSettings, "adapt", config, {}))
        assert not settings.label_map or read_label_map(settings.label_map)
        registry.create(Adapter, settings.base[0], settings.base_options)
    assert len(configs) > 15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("base", "backbone"), [("sw-faster", "vgg16"), ("hierarchical", "resnet50")]
)
def test_the_papers_presets_train(inputs, base, backbone):
    given = inputs | {"backbone": backbone, "size": 192, "report_s": 0, "max_frames": 1}
    i2vcli.adapt("run", preset="paper", base=base, steps=1, **given)
    assert any(name.startswith("roi_heads.box_head.0.") for name in weights("run"))


@pytest.mark.slow
def test_two_processes_train_one_detector(small):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
    ]
    command = [
        f"--main_process_port={port}",
        "-m",
        "i2vcli",
        "adapt",
        "--base=sw-faster",
        "--steps=3",
    ]
    subprocess.run(
        [*launch, *command, "-o", "two"], check=True, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    )
    i2vcli.adapt("one", base="sw-faster", steps=3)
    name = "rpn.head.cls_logits.weight"  # The second process's pictures have moved it.
    assert (weights("one")[name] - weights("two")[name]).abs().max() > 1e-4


@pytest.mark.slow
def test_train_sgg_learns_on_an_adapted_detectors_regions(i2v, trained, inputs, write):
    shutil.copytree(inputs["source"], "stills")
    labels = json.loads(Path("stills/labels.json").read_text())
    for entry in labels["pictures"]:
        entry["objects"].append({"label": "wall", "box": [0, 0, 99, 99]})
        entry["relations"] = [["person", "face", "wall"]]
    write("stills/labels.json", json.dumps(labels))
    i2vcli.train_sgg("sgg", images="stills", detector=trained, steps=20, dynamic_steps=0)
    card = json.loads(Path("sgg/model/model.json").read_text())
    assert (card["detector_side"], card["appearance_size"]) == (192, 256)


def test_a_window_finds_the_block_where_the_whole_picture_does(trained, inputs):
    detector = as_detector(load_detector(trained))
    frame = first_picture(Path(inputs["target"]))
    wide = Frame.of(np.hstack([np.full_like(frame.rgb(), 114), frame.rgb()]))
    whole, part = detector.detect(wide), detector.detect_window(wide, np.r_[0.5, 0, 1, 1], 0.5)
    assert iou(*(one.boxes[one.scores.argmax()] for one in (whole, part))) > 0.7


def test_int8_is_tried_on_frames_of_the_footage(trained, inputs):
    kept = [first_picture(file) for file in sorted(trained.glob("calibration/*.jpg"))]
    assert kept and all(len(BlockDetector(None).detect(frame).boxes) for frame in kept)


def test_a_mobilenet_is_a_backbone():
    card = RunCard(labels=["a"], backbone="mobilenetv3_small_100", shape="light", short_side=192)
    network = FasterRcnn(card).eval()
    network.backbone.freeze(4)
    assert network.run(np.zeros((1, 192, 192, 3), np.uint8))[1].shape == (1, 100, 4)
