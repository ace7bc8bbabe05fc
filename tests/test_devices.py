import subprocess
import sys

import pytest
import torch

from i2v_plugins.adaptation.settings import AdaptSettings
from i2vcli import cores, devices
from i2vcli.errors import I2VError


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a usable GPU")
def test_a_gpu_that_is_listed_but_does_not_work_is_passed_over(monkeypatch):
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert devices.resolve_device("auto") == "cpu"
    with pytest.raises(I2VError, match="does not work"):
        devices.resolve_device("cuda")


def test_apple_silicon_trains_with_the_laptop_preset(monkeypatch):
    monkeypatch.setattr("i2vcli.training.settings.resolve_device", lambda device: "mps")
    assert AdaptSettings().preset == "laptop"


def test_streams_share_the_cores_unless_threads_are_given(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.setattr("os.process_cpu_count", lambda: 8)
    with cores.cores_shared(3):
        assert cores.threads() == 2
    assert cores.threads() == 0
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    with cores.cores_shared(3):
        assert cores.threads() == 5


@pytest.mark.parametrize(("given", "used"), [("1500000000", "1000000"), ("86400", "86400")])
def test_the_hubs_timeout_fits_a_socket(monkeypatch, given, used):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", given)
    code = "import i2vcli, huggingface_hub.constants as c; print(c.HF_HUB_ETAG_TIMEOUT, end='')"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == used
