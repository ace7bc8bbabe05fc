import json
from pathlib import Path

import pytest
import torch
from accelerate.state import AcceleratorState, PartialState
from torch import nn

from i2vcli.errors import I2VError
from i2vcli.training import loop


class Fit(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 8), nn.Dropout(0.2), nn.Linear(8, 1))

    def forward(self, points):
        return {"error": (self.layers(points)[:, 0] - points.sum(dim=1)).square().mean()}


def run(folder, spoil=lambda call, points: points):
    torch.manual_seed(0)
    model, calls = Fit(), iter(range(1, 999))

    def batch(random):
        return spoil(next(calls), torch.tensor(random.random((16, 2))).float())

    optimiser = torch.optim.AdamW(model.parameters(), 0.02)
    loop.train(loop.Stage("fit", model, optimiser, batch, 100), Path(folder), "cpu", seed=3)
    return model.state_dict()


@pytest.fixture(autouse=True)
def _checkpoint_often(monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_S", 0)


def test_a_resumed_run_ends_with_the_same_weights_and_metrics():
    def interrupt(call, points):
        if call == 60:
            raise KeyboardInterrupt
        return points

    with pytest.raises(KeyboardInterrupt):
        run("resumed", interrupt)
    torch.testing.assert_close(run("resumed", interrupt), run("whole"), rtol=0, atol=0)
    logs = [Path(name, "metrics.jsonl").read_text() for name in ("resumed", "whole")]
    losses = [json.loads(line)["losses"]["error"] for line in logs[0].splitlines()]
    assert logs[0] == logs[1] and losses[-1] < losses[0] / 2
    assert Path("whole/fit-loss.png").read_bytes().startswith(b"\x89PNG")


def test_a_loss_that_is_not_finite_stops_and_keeps_the_last_good_checkpoint():
    with pytest.raises(I2VError, match=r'step 60: the loss "error" is nan.*step 50 is kept'):
        run("a", lambda call, points: points * (float("nan") if call == 60 else 1))
    torch.testing.assert_close(run("a"), run("b"), rtol=0, atol=0)


def test_a_run_does_not_inherit_the_device_of_an_earlier_one():
    run("first")
    PartialState().device = torch.device("meta")  # As a run on a GPU leaves it.
    AcceleratorState().device = torch.device("meta")
    assert loop._accelerator("cpu").device.type == "cpu"
