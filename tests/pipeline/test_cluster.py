import os
import secrets
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import RED, film

from i2vcli.errors import UsageError
from i2vcli.pipeline.cluster import job_device


@pytest.mark.parametrize("address", ["local", "auto"])
def test_ray_is_never_asked_to_start_a_cluster(i2v, blocks, monkeypatch, address):
    monkeypatch.setenv("RAY_ADDRESS", "local")
    monkeypatch.setitem(sys.modules, "ray", None)
    result = i2v("infer", film("a.mp4", lambda f: [], 3), "--ray", address)
    assert result.code == 2 and "--ray local is gone" in result.err


def test_each_job_gets_a_gpu_of_its_own_or_none():
    assert [job_device("auto", gpus) for gpus in (True, False)] == ["cuda", "cpu"]
    for device, gpus in (("cuda:1", True), ("cuda", False)):
        with pytest.raises(UsageError):
            job_device(device, gpus)


def can_isolate():
    tools = all(map(shutil.which, ("unshare", "ip")))
    return tools and not subprocess.run(["unshare", "-rn", "true"]).returncode


@pytest.mark.slow
@pytest.mark.skipif(not can_isolate(), reason="Ray's head runs only where it has no route out")
def test_a_cluster_makes_the_same_graphs_though_a_worker_is_killed(write):
    Path("in").mkdir()
    for number in range(4):
        film(f"in/{number}.mp4", lambda f: [(RED, 20 + 2 * f, 80)], frames=40 + number)
    write("site/killer-1.dist-info/METADATA", "Name: killer\nVersion: 1\n")
    write(
        "site/killer-1.dist-info/entry_points.txt", "[i2v.detectors]\nkiller = scenes:DyingDetector"
    )
    paths = os.pathsep.join([str(Path("site").resolve()), str(Path(__file__).parent.parent)])
    fuse = Path("fuse")
    environment = os.environ | {"PYTHONPATH": paths, "FUSE": str(fuse.resolve())}
    environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    command = [
        sys.executable,
        "-m",
        "i2vcli",
        "infer",
        "in",
        "--detector",
        "killer",
        "--device",
        "cpu",
    ]
    ray = shlex.quote(str(Path(sys.executable).with_name("ray")))
    script = (
        f"ip link set lo up && {ray} start --head --disable-usage-stats --include-dashboard=false "
        f"--node-ip-address 127.0.0.1 && {shlex.join(command)} -o many --ray 127.0.0.1:6379"
    )
    subprocess.run([*command, "-o", "here"], env=environment, check=True)  # It downloads, too.
    fuse.touch()
    # Its own network has loopback alone, and its processes end with it.
    isolated = ["unshare", "-rnp", "--fork", "--mount-proc", "sh", "-c", script]
    subprocess.run(isolated, env=environment, check=True)
    assert not fuse.exists()
    many, here = ({f.name: f.read_bytes() for f in Path(n).iterdir()} for n in ("many", "here"))
    assert many == here and len(many) == 2 * 4  # Each graph has its embeddings.
