"""Each formula against a case worked out on paper."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from i2v_plugins.adaptation.batches import CropTransform, View
from i2v_plugins.adaptation.feature_plot import js_divergence
from i2v_plugins.adaptation.methods.adversarial import TARGET, least_squares, reverse_gradient
from i2v_plugins.adaptation.methods.da_faster import DaFaster, consistency
from i2v_plugins.adaptation.methods.hierarchical import factorized_bilinear, signed_root
from i2v_plugins.adaptation.methods.propagation import adjacency, mean_flow, propagate
from i2v_plugins.adaptation.methods.sw_faster import focal_loss
from i2v_plugins.adaptation.teacher import weighted_boxes_fusion
from i2v_plugins.translators.cyclegan.networks import BUFFER_SIZE, CycleGan, History
from i2v_plugins.translators.cyclegan.translator import flat_then_falling
from i2vcli.backends import Detections

LN3 = math.log(3)  # The logit of 3/4.


def test_gradient_reversal_flips_and_scales():
    features = torch.tensor([1.0, 2.0], requires_grad=True)
    passed = reverse_gradient(features, 0.1)
    (passed * torch.tensor([3.0, -5.0])).sum().backward()
    assert passed.tolist() == [1, 2] and features.grad.tolist() == pytest.approx([-0.3, 0.5])


def test_least_squares_focal_and_consistency_losses():
    logits = torch.tensor([[0.0, LN3]])
    assert least_squares(logits, 0).item() == pytest.approx((1 / 4 + 9 / 16) / 2)
    assert least_squares(logits, 1).item() == pytest.approx((1 / 4 + 1 / 16) / 2)
    assert focal_loss(logits, 0, 5).item() == pytest.approx(0.75**5 * math.log(4))
    assert focal_loss(logits * 999, 0, 5).isfinite()
    pictures = torch.tensor([[0.0, LN3], [0, 0]]).view(2, 2, 1, 1).requires_grad_()
    loss = consistency(pictures, torch.zeros(3, 1), [1, 2])
    assert loss.item() == pytest.approx(1 / 16 / 3) and not loss.requires_grad


def test_factorized_bilinear_pooling_is_equation_1():
    # Columns (1, 0) and (2, 1): Uᵀm = (1, 0), (2, 1) and Vᵀm = (1, 2), (3, 4); 1+0 + 6+4 = 11.
    features = torch.tensor([[1.0, 2.0], [0.0, 1.0]]).view(1, 2, 1, 2)
    second = torch.tensor([[1.0, 2.0], [1.0, 0.0]])
    assert factorized_bilinear(features, torch.eye(2), second, 2).tolist() == [[11]]
    assert factorized_bilinear(features, torch.eye(2), second, 1).tolist() == [[7, 4]]
    assert signed_root(torch.tensor([[9.0, -16.0]]))[0].tolist() == pytest.approx([0.6, -0.8])


def test_propagation_of_three_boxes():
    boxes = torch.tensor([[0.0, 0, 3, 1], [1, 0, 4, 1], [3, 0, 6, 1]])  # IoUs 1/2, 1/5 and 0.
    links = adjacency(boxes, torch.zeros(3), spatial=0.4, temporal=0.0)
    assert links.tolist() == [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]
    assert propagate(torch.tensor([[3.0], [6], [5]]), links)[:, 0].tolist() == pytest.approx(
        [4, 5, 5]
    )
    assert adjacency(boxes, torch.tensor([0, 1, 1]), 0.1, 0.8)[1].tolist() == pytest.approx(
        [0, 1, 0.2]
    )


@given(st.integers(0, 999))
def test_propagation_equals_the_dense_formula(seed):
    random = np.random.default_rng(seed)
    corners, features = random.random((9, 2)), random.random((9, 2, 3))
    boxes = torch.tensor(np.hstack([corners, corners + 0.1 + random.random((9, 2))]))
    links = adjacency(boxes, torch.zeros(9), 0.2, 0.2)
    root = np.diag(links.numpy().sum(axis=1) ** -0.5)
    expected = root @ links.numpy() @ root @ features.reshape(9, 6)
    assert np.allclose(propagate(torch.tensor(features), links).reshape(9, 6), expected)


def test_mean_flow_is_taken_within_each_box():
    flow = np.zeros((2, 4, 2))
    flow[:, 2:] = (0.2, -0.4)
    moves = mean_flow(np.array([[0.5, 0, 1, 1], [0.25, 0, 0.75, 0.5], [1, 1, 1, 1]]), flow)
    assert np.allclose(moves, [[0.2, -0.4], [0.1, -0.2], [0.2, -0.4]])


@pytest.mark.parametrize(("scale", "offset", "way"), [(100, 0, 1), (-100, 100, -1)])
def test_a_known_shift_links_the_right_proposals_in_a_mirrored_view_too(scale, offset, way):
    method = DaFaster(DaFaster.Options())
    method.propagation = "both"
    method.footage = SimpleNamespace(
        frames=[SimpleNamespace(flow=lambda: np.full((4, 4, 2), (0.2, 0)))]
    )
    view = View(
        None, CropTransform(np.array([scale, 100]), np.array([offset, 0]), (100, 100)), frame=0
    )
    box = torch.tensor([[40.0, 10, 50, 30]])
    regions = [box, torch.cat([box, box + way * torch.tensor([20, 0, 20, 0])])]
    step = SimpleNamespace(batch=SimpleNamespace(target=[view, view]))
    mixed = method.instances(
        torch.tensor([[2.0], [7], [4]]), step, SimpleNamespace(regions=regions), TARGET
    )
    assert mixed[:, 0].tolist() == pytest.approx([3, 7, 3], abs=1e-3)


def test_each_cyclegan_loss_reaches_only_its_own_player():
    torch.manual_seed(0)
    model, pictures = CycleGan(4, 1, 32), (torch.rand(1, 3, 32, 32), torch.rand(1, 3, 32, 32))
    for name, player in (("generator", "generators"), ("discriminator", "discriminators")):
        model.zero_grad()
        model(pictures)[name].backward()
        assert {n.split(".")[0] for n, p in model.named_parameters() if p.grad is not None} == {
            player
        }


def test_cyclegan_losses_with_generators_that_add_a_constant():
    class Adds(torch.nn.Module):
        def forward(self, pictures):
            return pictures + 0.5

    model = CycleGan(4, 1, 32)
    model.generators = model.discriminators = torch.nn.ModuleList([Adds(), Adds()])
    losses = model((torch.zeros(1, 3, 32, 32),) * 2)
    expected = {"generator": 0, "cycle": 2 * 10, "identity": 2 * 2.5, "discriminator": 0.25 + 1}
    assert {name: loss.item() for name, loss in losses.items()} == expected
    assert [flat_then_falling(step, 100) for step in (0, 50, 75)] == [1, 1, 0.5]


def test_the_history_gives_old_fakes_half_the_time_once_it_is_full():
    torch.manual_seed(0)
    history = History(1)
    old = [history(torch.full((1, 3, 1, 1), n * 1.0)).mean() < n for n in range(450)]
    assert not any(old[:BUFFER_SIZE]) and 160 < sum(old) < 240


def test_the_teachers_answers_are_fused_by_their_scores():
    def answer(*rows):
        table = np.array(rows, float)
        return Detections(table[:, :4], table[:, 4], table[:, 5].astype(int))

    found = weighted_boxes_fusion(
        [answer([0, 0, 10, 10, 0.9, 0], [0, 0, 10, 10, 0.4, 1]), answer([0, 0, 14, 10, 0.3, 0])]
    )
    assert np.allclose(found.boxes[:, 2], [11, 10]) and np.allclose(found.scores, [0.6, 0.2])


def test_js_divergence_runs_from_0_to_1():
    cloud = np.random.default_rng(0).normal(size=(80, 2))
    assert js_divergence(cloud, cloud) == pytest.approx(0, abs=1e-6)
    assert js_divergence(cloud, cloud + 20) == pytest.approx(1, abs=0.01)
