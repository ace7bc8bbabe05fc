"""The real detector on real footage. The first run downloads and exports it."""

import subprocess
import sys

import numpy as np
import onnx
import pytest

import i2vcli
from i2v_plugins.quantisation import overflows
from i2vcli import registry
from i2vcli.backends import Detector
from i2vcli.boxes import covered, iou
from i2vcli.video.decode import first_picture


@pytest.fixture
def clip(repository):
    return repository / "examples" / "campus.mp4"


@pytest.mark.parametrize("preset", [pytest.param("accurate", marks=pytest.mark.slow), "balanced"])
def test_the_example_clip_shows_nine_people_who_pass_and_walk_together(clip, preset):
    graph = i2vcli.infer(clip, preset=preset, device="cpu")
    labels = {track.id: track.label for track in graph.objects}
    assert list(labels.values()).count("person") in (9, 10)
    assert {"pass", "move with"} <= {relation.predicate for relation in graph.relations}
    assert {labels[relation.subject] for relation in graph.relations} == {"person"}


def test_a_warm_run_needs_neither_torch_nor_the_network(clip):
    registry.create(Detector, "huggingface", device="cpu")
    script = (
        "import sys, i2vcli;"
        "sys.addaudithook(lambda event, _: event == 'socket.connect' and sys.exit('connected'));"
        f"assert i2vcli.infer({str(clip)!r}, end=1, device='cpu').objects;"
        "assert not {'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_torch_and_onnx_find_the_same_objects(clip):
    frame = first_picture(clip)
    exported, torch = (
        registry.create(Detector, "huggingface", runtime=runtime, device="cpu").detect(frame)
        for runtime in ("auto", "torch")
    )
    sure = torch[torch.scores > 0.98]
    overlap = iou(sure.boxes[:, None], exported.boxes) * (sure.classes[:, None] == exported.classes)
    assert len(overlap) >= 3 and np.all(overlap.max(axis=1) > 0.75)


def test_a_window_gives_boxes_in_the_whole_frames_pixels(clip):
    frame, detector = first_picture(clip), registry.create(Detector, "huggingface", device="cpu")
    whole, window = detector.detect(frame), np.array([0.3, 0.2, 1.0, 0.7])
    inside = whole[(whole.scores > 0.98) & (covered(whole.boxes, window * (frame.size * 2)) > 0.99)]
    found = detector.detect_window(frame, window, 0.5)
    assert (
        len(inside.boxes) >= 2 and iou(inside.boxes[:, None], found.boxes).max(axis=1).min() > 0.6
    )


def test_a_folder_without_safetensors_is_refused_in_a_line(i2v, write, clip):
    write("model/config.json", '{"model_type": "detr"}')
    result = i2v("infer", clip, "--detector", "model")
    assert result.code == 1 and result.err.count("\n") == 1
    assert "not a detection model" in result.err


def test_the_export_has_no_weight_that_this_processor_would_overflow_on():
    detector = registry.create(Detector, "huggingface", device="cpu")
    model = onnx.load(detector.prepared_file())
    kernels = [
        onnx.numpy_helper.to_array(one) for one in model.graph.initializer if len(one.dims) == 4
    ]
    largest = max(int(kernel.max()) for kernel in kernels if kernel.dtype == np.int8)
    assert not overflows(largest)
