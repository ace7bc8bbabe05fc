"""Real installs into new environments."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from stills import block_clip, block_pictures, tiny_backbone

ROOT = Path(__file__).parent.parent
CLIP = ROOT / "examples/campus.mp4"
MAX_MEGABYTES = 650
pytestmark = pytest.mark.slow


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def environment(monkeypatch):
    run(sys.executable, "-m", "venv", "venv")
    run("git", "clone", "--quiet", ROOT, "clone")
    monkeypatch.setenv("I2V_CACHE", "cache")
    return Path("venv/bin").resolve()


def run_the_main_job(i2v):
    run(i2v, "infer", CLIP, "--end", 3)
    assert json.loads(run(i2v, "query", "campus.graph.json", "person pass person", "--json").stdout)
    run(i2v, "view", "campus.graph.json")
    run(i2v, "rules", "test")
    for format in ("graphml", "mot"):
        run(i2v, "export", "campus.graph.json", "--format", format)
    assert "100.0" in run(i2v, "evaluate", "campus.txt", "campus.txt", "--task", "tracking").stdout
    assert subprocess.run([i2v, "view"], capture_output=True).returncode == 2


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_plain_install_is_small_and_runs_the_main_job(environment, source):
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(environment / "pip", "wheel", "--quiet", "--no-deps", "./clone")
        target = next(Path().glob("*.whl"))
    run(environment / "pip", "install", "--quiet", target)
    files = [file for file in Path("venv/lib").rglob("*") if file.is_file()]
    print(megabytes := sum(file.stat().st_size for file in files) / 1e6)
    assert megabytes <= MAX_MEGABYTES
    run_the_main_job(environment / "i2v")
    site = next(Path("venv/lib").glob("*/site-packages"))
    listed = run("git", "-C", "clone", "ls-files", "i2vcli", "plugins", "rules").stdout.split()
    installed = (name.removeprefix("plugins/") for name in listed)
    installed = (f"i2v_{name}" if name.startswith("rules/") else name for name in installed)
    assert [name for name in installed if not (site / name).exists()] == []


@pytest.mark.parametrize("extra", [None, "train"])
def test_the_stated_lower_bounds_are_true(environment, extra):
    project = tomllib.loads(Path("clone/pyproject.toml").read_text())["project"]
    needs = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    oldest = [need.replace(">=", "==") for need in needs]
    run(environment / "pip", "install", "--quiet", "--no-compile", "./clone", *oldest)
    run_the_main_job(i2v := environment / "i2v")
    if extra:
        inputs = ["--source", block_pictures(count=2), "--target", block_clip()]
        run(i2v, "adapt", *inputs, "--backbone", tiny_backbone("tiny"), "--steps", 2, "-o", "run")
        run(i2v, "infer", "clip.mp4", "--detector", "run")
