"""Detectors that users bring."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
import transformers
from onnx import helper, numpy_helper
from scenes import RED, backdrop, film

import i2vcli
from i2vcli import backends
from i2vcli.pipeline.detectors import DEFAULT_DETECTOR, detector_name
from i2vcli.rcb.loading import load_rules
from i2vcli.video.frame import Frame

FRAME = Frame.of(backdrop(0, 400, 200))


def yolo(rows, names="{0: 'cat', 1: 'Fork_Lift'}"):
    """A model of 200 by 200 pixels that always answers with these rows."""
    answer = numpy_helper.from_array(np.array([rows], np.float32))
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=answer)],
        "yolo",
        [helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, [1, 3, 200, 200])],
        [helper.make_tensor_value_info("output0", onnx.TensorProto.FLOAT, None)],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"names": names})
    onnx.save(model, "model.onnx")
    return backends.create("detectors", backends.detector_for("model.onnx"), model="model.onnx")


@pytest.mark.parametrize(
    "rows",
    [
        np.transpose(
            [[50, 100, 20, 40, 0.1, 0.9], [51, 100, 20, 40, 0.1, 0.8], [9, 9, 9, 9, 0, 0]]
        ),
        [[50, 100, 20, 40, 0.9, 0.1, 1.0], [9, 9, 9, 9, 0.01, 1, 1]],
        [[40, 80, 60, 120, 0.9, 1], [0, 0, 0, 0, 0, 0]],
    ],
    ids=["version 8", "version 5", "after NMS"],
)
def test_yolo_boxes_come_back_out_of_the_letterbox(rows):
    detector = yolo(rows)
    found = detector.detect(FRAME)
    assert found.boxes.tolist() == [[80, 60, 120, 140]] and found.scores == pytest.approx([0.9])
    assert detector.labels[found.classes[0]] == "fork lift"


def test_a_yolo_models_names_are_never_run():
    with pytest.raises(i2vcli.I2VError, match="not a YOLO detector"):
        yolo([[0] * 6], names="open('ran', 'w')")
    assert not Path("ran").exists()


def test_known_classes_filter_the_default_and_others_need_open_vocabulary():
    rules = load_rules()
    assert detector_name(None, ["person", "sofa", "animal"], rules) == DEFAULT_DETECTOR
    assert detector_name(None, ["person", "forklift"], rules) == "owl-vit"


@pytest.mark.parametrize("runtime", ["torch", pytest.param("auto", marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", ["RTDetr", "DFine"])
def test_rt_detr_and_d_fine_agree_with_transformers(kind, runtime, monkeypatch):
    monkeypatch.setenv("I2V_CACHE", "cache")
    torch.manual_seed(0)
    maps = {"out_indices": [2, 3, 4], "depths": [1] * 4}
    if kind == "RTDetr":
        widths = [8, 16, 32, 64]
        body = transformers.RTDetrResNetConfig(embedding_size=8, hidden_sizes=widths, **maps)
    else:
        widths = [128, 512, 1024, 2048]
        body = transformers.HGNetV2Config(**maps)
    config = getattr(transformers, f"{kind}Config")(
        backbone_config=body,
        encoder_in_channels=widths[1:],
        decoder_layers=2,
        num_queries=20,
        id2label={0: "cat", 1: "dog"},
    )
    model = getattr(transformers, f"{kind}ForObjectDetection")(config)
    for layer in model.modules():  # Untrained, the norms would let the signal die out.
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    model.eval().save_pretrained("model")
    processor = transformers.RTDetrImageProcessor(size={"height": 128, "width": 128})
    processor.save_pretrained("model")
    pixels = backdrop(0, 128, 128)
    with torch.no_grad():
        expected = model(**processor(pixels, return_tensors="pt")).logits[0].sigmoid().amax(dim=1)
    options = {"model": "model", "runtime": runtime, "min_score": 0, "int8": False, "device": "cpu"}
    detector = backends.create("detectors", backends.detector_for("model"), options)
    found = detector.detect(Frame.of(pixels))
    assert sorted(found.scores) == pytest.approx(sorted(expected.tolist()), rel=0.01)


@pytest.mark.slow
def test_new_words_are_found_in_real_footage_and_work_with_rules(repository):
    graph = i2vcli.infer(repository / "examples/campus.mp4", classes="pedestrian,van,tripod", end=3)
    assert graph.made_with.detector == "owl-vit"
    assert {"pedestrian", "van"} <= {track.label for track in graph.objects}
    assert graph.find("pedestrian * pedestrian")


def test_the_example_plugin_adds_a_detector_and_a_fact(repository):
    source = shutil.copytree(repository / "examples" / "plugin", "plugin")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--quiet", "--target", "site", f"./{source}"], check=True)
    film("a.mp4", lambda frame: [(RED, 20 + 6 * min(frame, 100 - frame), 80)], frames=100)
    script = "import sys; sys.path.append('site'); from i2vcli.cli.main import main; main()"
    arguments = ["infer", "a.mp4", "--detector", "red", "--rules", "plugin/rules.yaml"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    (turn,) = i2vcli.read_graph("a.graph.json").find("red thing turn back")
    assert turn.seconds[0] < 2 < turn.seconds[1]
