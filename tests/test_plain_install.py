"""What works without `i2v[train]`, in a process that cannot import it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from stills import block_clip, block_pictures, tiny_backbone

import i2vcli

WITHOUT_TRAIN = """
import sys
for name in "torch torchvision transformers timm accelerate matplotlib scipy onnxscript".split():
    sys.modules[name] = None
from i2vcli.cli.main import main
main()
"""


def plain(*arguments, **environment):
    command = [sys.executable, "-c", WITHOUT_TRAIN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    "command",
    [
        "adapt --target a.mp4",
        "translate --source s --target a.mp4",
        "train-sgg --images a.json --method paper",
        "infer a.mp4 --classes forklift",
        "infer a.mp4 --detector owner/model",
        "infer a.mp4 --device cuda",
    ],
)
def test_what_needs_the_extra_prints_the_line_that_installs_it(command):
    block_clip("a.mp4")
    things = [{"label": "dog", "box": [0, 0, 9, 9]}]
    labels = {"pictures": [{"objects": things, "relations": [["dog", "bark"]]}]}
    Path("a.json").write_text(json.dumps(labels))
    result = plain(*command.split())
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.endswith('needs i2v[train]. Install it with: pip install "i2v[train]"\n')


def test_the_list_of_plugins_says_which_need_it():
    listed = {one["name"]: one["summary"] for one in json.loads(plain("plugins", "--json").stdout)}
    assert listed["sw-faster"] == listed["owl-vit"] == listed["adapt"] == "needs i2v[train]"
    assert not [summary for summary in listed.values() if "BROKEN" in summary]


@pytest.mark.skipif(sys.platform != "linux", reason="fakes a program by a shell script")
def test_an_adapted_run_infers_from_a_cold_cache_and_a_gpu_is_mentioned_once(write):
    small = {"size": 192, "crop": 192, "batch": 1, "report_s": 0, "device": "cpu", "steps": 1}
    inputs = {"source": block_pictures(count=2), "target": block_clip()}
    i2vcli.adapt("run", base="sw-faster", backbone=str(tiny_backbone("tiny")), **inputs, **small)
    write("bin/nvidia-smi", "#!/bin/sh").chmod(0o755)
    cold = {"I2V_CACHE": "cache", "PATH": str(Path("bin").resolve())}
    command = ("infer", "clip.mp4", "--detector", "run/detector.safetensors", "--preset", "fast")
    results = [plain(*command, **cold) for _ in range(2)]
    assert [result.returncode for result in results] == [0, 0], results[0].stderr
    assert ["NVIDIA GPU" in result.stderr for result in results] == [True, False]
