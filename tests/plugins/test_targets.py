import pytest
import torch
from torchvision.models.detection._utils import BoxCoder, Matcher
from torchvision.ops import box_iou

from i2v_plugins.detectors.faster_rcnn.targets import ANCHORS, REGIONS, Truth, label_and_sample


def random_boxes(*shape):
    corners = 100 * torch.rand(*shape, 2)
    return torch.cat([corners, corners + 20 + 30 * torch.rand(*shape, 2)], dim=-1)


@pytest.mark.parametrize("config", [ANCHORS, REGIONS])
def test_boxes_are_matched_as_torchvision_matches_them(config):
    torch.manual_seed(0)
    boxes, truth = random_boxes(2, 900), Truth(random_boxes(2, 3), torch.arange(3).expand(2, 3))
    lessons = label_and_sample(boxes, truth, config, 16)
    matcher = Matcher(config.object_iou, config.background_iou, config.allow_low_quality_matches)
    for n in range(2):
        theirs = matcher(box_iou(truth.boxes[n], boxes[n]))
        assert lessons.classes[n].tolist() == (theirs[lessons.chosen[n]] + 1).tolist()
        objects = min((theirs >= 0).sum(), 16 * config.positive_fraction)
        assert (lessons.classes[n] > 0).sum() == objects > 0


def test_what_is_ignored_empty_or_padding_teaches_nothing():
    boxes = [[0, 0, 10, 10], [50, 0, 60, 10], [92, 2, 94, 4], [30, 30, 40, 40], [0, 0, 0, 0]]
    true = [[0, 0, 10, 12], [50, 0, 60, 12], [90, 0, 99, 9], [0, 0, 0, 0]]
    truth = Truth(torch.tensor([true]).float(), torch.tensor([[4, -1, -1, -1]]))
    lessons = label_and_sample(torch.tensor([boxes]).float(), truth, REGIONS, 5)
    assert lessons.classes.tolist() == [[5, 0, -1, -1, -1]] and lessons.chosen[0, :2].tolist() == [
        0,
        3,
    ]
    # The object's box must move down 0.1 and grow by log 1.2; the mean is over the two sampled.
    loss = lessons.box_loss(torch.zeros(5, 4), BoxCoder((1, 1, 1, 1)))
    assert loss.item() == pytest.approx((0.1**2 * 9 / 2 + 0.18232 - 1 / 18) / 2, abs=1e-4)
