from pathlib import Path

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scenes import BLUE, RED, BlockDetector, backdrop, film

from i2v_plugins.adaptation import batches
from i2v_plugins.adaptation.camera_look import CameraLook
from i2v_plugins.adaptation.pseudo_labels import thresholded, tracked
from i2v_plugins.adaptation.settings import AdaptSettings
from i2vcli.datasets.footage import plan_clips, sample_footage


@given(st.integers(0, 999))
def test_boxes_stay_on_their_objects_through_scaling_cropping_mirroring_and_tiling(seed):
    pixels = np.zeros((300, 400, 3), np.uint8)
    pixels[60:240, 40:160] = 255
    example = batches.Example(lambda: pixels, np.array([[0.1, 0.2, 0.4, 0.8]]), np.array([0]))
    sampler = batches.Sampler(AdaptSettings(preset="laptop", source="x"), [example], None)
    view = sampler._labelled(np.random.default_rng(seed))
    inside, around = np.zeros((2, *view.pixels.shape[:2]), bool)
    for x1, y1, x2, y2 in view.boxes.round().astype(int):
        inside[y1 + 2 : max(y2 - 2, 0), x1 + 2 : max(x2 - 2, 0)] = True
        around[max(y1 - 2, 0) : y2 + 2, max(x1 - 2, 0) : x2 + 2] = True
    white = view.pixels[..., 0] > 200
    assert white[inside].all() and not white[~around].any()


class Unsteady(BlockDetector):
    """Misses everything around the first second, and has seen the blue block only in passing."""

    def detect(self, frame):
        found = super().detect(frame)
        return found[found.scores > (0.8 < frame.seconds < 1.2)]


def test_tracking_fills_gaps_and_drops_flickers():
    def blocks(frame):
        return [(RED, 40 + 3 * frame, 80)] + [(BLUE, 300, 150)] * (frame == 49)

    clip = Path(film("a.mp4", blocks, frames=75))
    footage = sample_footage(plan_clips([clip], None, 0, np.inf, 99), 25, 240)
    detector = Unsteady(Unsteady.Options())
    cleaned, plain = tracked(footage, detector, ["person"]), thresholded(footage, detector, 0.7)
    assert [len(plain.of(frame)[0]) for frame in (25, 49)] == [0, 2]
    assert [cleaned.of(frame)[1].tolist() for frame in (25, 49)] == [[0], [-1, 0]]
    assert np.abs(cleaned.of(25)[0] * (400, 240, 400, 240) - (115, 80, 145, 140)).max() < 4


def test_what_moves_unseen_before_a_fixed_camera_is_not_taught_as_background():
    class Blind(BlockDetector):
        def detect(self, frame):
            return super().detect(frame)[np.zeros(0, int)]

    clip = Path(film("a.mp4", lambda frame: [(BLUE, 40 + 4 * frame, 80)], frames=75))
    labels = tracked(
        sample_footage(plan_clips([clip], None, 0, np.inf, 99), 5, 240), Blind(None), ["person"]
    )
    boxes, classes = labels.of(5)
    assert classes.tolist() == [-1]
    assert np.abs(boxes[0] * (400, 240, 400, 240) - (140, 80, 170, 140)).max() < 8


def test_stills_get_the_darkness_and_the_blur_of_the_footage_and_no_more():
    stills = [cv2.resize(backdrop(seed, 1200, 1200), (200, 200)) for seed in range(4)]
    dim = [cv2.GaussianBlur(one // 3, (0, 0), 1.6) for one in stills]
    random = np.random.default_rng(0)
    assert CameraLook(stills, stills, 1).flaws[0].blur == 0
    look = CameraLook(stills, dim, 1)
    assert look.flaws[0].blur >= 1 and abs(look.given_to(stills[0], random).mean() - 43) < 4
