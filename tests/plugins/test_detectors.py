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
from i2vcli import registry
from i2vcli.backends import Detector
from i2vcli.pipeline.detectors import DEFAULT_DETECTOR, detector_for, detector_name
from i2vcli.rcb.loading import load_rules
from i2vcli.video.frame import Frame

FRAME = Frame.of(backdrop(0, 400, 200))


def yolo(rows, names="{0: 'cat', 1: 'Fork_Lift'}", batch=1, **more):
    """A model of 200 by 200 pixels that always answers with these rows."""
    answer = numpy_helper.from_array(np.array([rows], np.float32))
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=answer)],
        "yolo",
        [helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, [batch, 3, 200, 200])],
        [helper.make_tensor_value_info("output0", onnx.TensorProto.FLOAT, None)],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"names": names, **more})
    onnx.save(model, "model.onnx")
    return registry.create(Detector, detector_for("model.onnx"), model="model.onnx")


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


@pytest.mark.parametrize("ending", [[0.9, 1], [0.1, 0.9]], ids=["with a class", "with all scores"])
def test_ultralytics_rt_detr_gives_boxes_in_fractions_of_the_stretched_picture(ending):
    found = yolo([[0.25, 0.5, 0.1, 0.4, *ending]], head="RTDETRDecoder").detect(FRAME)
    assert found.boxes[0] == pytest.approx([80, 60, 120, 140]) and found.classes.tolist() == [1]


def test_a_yolo_export_for_batches_of_four_runs():
    assert len(yolo([[40, 80, 60, 120, 0.9, 1]], batch=4).detect(FRAME).boxes) == 1


def test_a_yolo_models_names_are_never_run():
    with pytest.raises(i2vcli.I2VError, match="not a YOLO detector"):
        yolo([[0] * 6], names="open('ran', 'w')")
    assert not Path("ran").exists()


def test_known_classes_filter_the_default_and_others_need_open_vocabulary():
    rules = load_rules()
    assert detector_name(None, ["person", "sofa", "animal"], rules) == DEFAULT_DETECTOR
    assert detector_name(None, ["person", "forklift"], rules) == "owl-vit"


@pytest.mark.parametrize("runtime", ["torch", pytest.param("auto", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("kind", "height"), [("RTDetr", 128), ("DFine", 128), ("RTDetr", 70)])
def test_rt_detr_and_d_fine_agree_with_transformers(kind, height, runtime, monkeypatch):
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
    shape = {"size": (square := {"height": 128, "width": 128})}
    if height < 128:  # As transformers' own recipe for fine-tuning saves it.
        shape = {"size": {"max_height": 128, "max_width": 128}, "do_pad": True, "pad_size": square}
    processor = transformers.RTDetrImageProcessor(**shape)
    processor.save_pretrained("model")
    pixels = backdrop(0, 128, height)
    with torch.no_grad():
        expected = model(**processor(pixels, return_tensors="pt")).logits[0].sigmoid().amax(dim=1)
    options = {"model": "model", "runtime": runtime, "min_score": 0, "int8": False, "device": "cpu"}
    detector = registry.create(Detector, detector_for("model"), options)
    found = detector.detect(Frame.of(pixels))
    assert sorted(found.scores) == pytest.approx(sorted(expected.tolist()), rel=0.01)


@pytest.mark.parametrize("kind", ["OwlViT", "Owlv2"])
def test_a_folder_of_owl_vit_or_owlv2_agrees_with_transformers(kind, write):
    torch.manual_seed(0)
    small = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    small |= {"num_attention_heads": 2}
    config = getattr(transformers, f"{kind}Config")(
        text_config=small | {"vocab_size": 3},
        vision_config=small | {"image_size": 64, "patch_size": 32},
        projection_dim=16,
    )
    model = getattr(transformers, f"{kind}ForObjectDetection")(config).eval()
    model.save_pretrained("model")
    vocabulary = {"<|startoftext|>": 1, "<|endoftext|>": 2, "!": 0}
    tokenizer = transformers.CLIPTokenizer(vocabulary, [], model_max_length=16)
    pictures = getattr(transformers, f"{kind}ImageProcessor")(size={"height": 64, "width": 64})
    for part in (tokenizer, pictures):
        part.save_pretrained("model")
    pixels = np.full((32, 64, 3), 200, np.uint8)  # OWLv2 pads it, and OWL-ViT stretches it.
    words = tokenizer(["a photo of a cat"], padding="max_length", return_tensors="pt")
    with torch.no_grad():
        expected = model(**words, **pictures(pixels, return_tensors="pt")).logits.sigmoid().max()
    options = {"model": "model", "classes": ["cat"], "runtime": "torch", "min_score": 0}
    detector = registry.create(Detector, detector_for("model"), options, device="cpu")
    assert detector.detect(Frame.of(pixels)).scores.max() == pytest.approx(
        expected.item(), rel=0.02
    )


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
