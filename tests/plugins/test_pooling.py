import pytest
import torch
from torchvision.ops import roi_align

from i2v_plugins.detectors.faster_rcnn.pooling import pooled_regions


@pytest.mark.parametrize("count", [0, 200])
def test_pooling_for_training_gives_torchvisions_values_and_gradients(count):
    torch.manual_seed(0)
    features = torch.randn(3, 5, 9, 13, requires_grad=True)
    corners = torch.rand(count, 2) * 120 - 16  # Some start outside the picture, or leave it.
    sides = torch.rand(count, 2) ** 3 * 100  # Many are smaller than a cell.
    rois = torch.cat([torch.randint(3, (count, 1)), corners, corners + sides], dim=1)
    ours, theirs = (
        pooled_regions(features, rois, 8, training=True),
        roi_align(features, rois, 7, 1 / 8, 2),
    )
    pull = torch.randn_like(theirs)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    gradients = [torch.autograd.grad(one, features, pull)[0] for one in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=0)
