import json
import os
from pathlib import Path

import pytest
from scenes import BLUE, RED, film

import i2vcli
from i2vcli.pipeline import workers
from i2vcli.pipeline.jobs import find_jobs


@pytest.fixture
def footage(install, write, monkeypatch):
    """Workers find their detector as any installed plugin is found."""
    install("detectors", "killer", "scenes:DyingDetector")
    write("site/killer-1.dist-info/METADATA", "Name: killer\nVersion: 1\n")
    write(
        "site/killer-1.dist-info/entry_points.txt", "[i2v.detectors]\nkiller=scenes:DyingDetector"
    )
    write("i2v.yaml", "infer: {detector: killer, pixels: false, device: cpu}")
    monkeypatch.syspath_prepend(Path("site").resolve())
    monkeypatch.setenv("FUSE", str(Path("fuse").resolve()))
    Path("in").mkdir()
    for name, frames in (("a", 150), ("b", 40), ("c", 45)):
        film(f"in/{name}.mp4", lambda f: [(RED, 20 + 2 * f, 80), (BLUE, 340 - 2 * f, 100)], frames)


def test_processes_give_the_same_output_failures_and_warnings(i2v, footage, write):
    write("in/bad.mp4", "not a video")
    rules = write("r.yaml", "rules: [{infer: dock, subject: zebra, while: [next to]}]")
    one, two = (
        i2v("infer", "in", "--format", "vidvrd", "-o", "-", "--rules", rules, "--jobs", count)
        for count in (1, 2)
    )
    assert one.out == two.out and json.loads(two.out)["results"]["a"]
    assert two.code == 1 and two.err.splitlines()[-1].startswith("error: in/bad.mp4")
    assert sorted(one.err.splitlines()) == sorted(two.err.splitlines())
    assert "zebra" in two.err


def test_a_killed_worker_is_told_and_the_same_command_finishes(i2v, footage, write):
    write("fuse", "")
    result = i2v("infer", "in", "-o", "out", "--jobs", 2)
    assert result.code == 1 and result.err.count("a worker was killed") == 1
    assert i2v("infer", "in", "-o", "out", "--jobs", 1).code == 0
    assert len(list(Path("out").iterdir())) == 3


@pytest.mark.parametrize(
    ("cores", "worth_s", "count"), [(16, 20, 1), (16, 4, 2), (16, 1, 3), (4, 1, 2), (1, 1, 1)]
)
def test_processes_start_only_with_footage_and_cores_for_them(
    footage, monkeypatch, cores, worth_s, count
):
    monkeypatch.setitem(os.environ, "OMP_NUM_THREADS", str(cores))
    monkeypatch.setattr(workers, "WORTH_A_PROCESS_S", worth_s)
    assert workers.process_count(i2vcli.Pipeline(), find_jobs([Path("in")], None)[0]) == count
