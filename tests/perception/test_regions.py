"""A slow detector calls only where the picture changed, and keeps to its budget."""

from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, RED, BlockDetector, WindowedBlocks, film

import i2vcli
from i2vcli.backends import Detections
from i2vcli.boxes import areas
from i2vcli.perception import checkpoints, schedule
from i2vcli.perception.attention import Attention
from i2vcli.pipeline.settings import PRESETS

BUDGET = PRESETS["balanced"].budget


@pytest.fixture
def pipeline(install, monkeypatch):
    """Its clips count as long ones, which have a budget."""
    monkeypatch.setattr(schedule, "SHORT_S", 0)
    install("detectors", "windowed", "scenes:WindowedBlocks")
    return lambda **settings: i2vcli.Pipeline(detector="windowed", pixels=False, **settings)


def walks_and_stands(frame):
    return [(RED, 20 + 2 * min(frame, 60), 20), (BLUE, 350, 170)]


def test_what_stands_outside_the_window_is_kept_and_so_is_what_comes_to_stand(pipeline):
    made = pipeline()
    graph = made.infer(film("a.mp4", walks_and_stands, 110))
    assert [track.frames for track in graph.objects] == [(0, 110)] * 2
    assert sorted(t.boxes[-1, 0] for t in graph.objects) == pytest.approx([140, 350], abs=3)
    frames, windows, _ = zip(*made.detector.calls, strict=True)
    assert areas(windows[0]) == 1 and areas(np.array(windows[1:])).max() < 0.25
    assert 4 < len(frames) < 8 and frames[-1] < 80


def test_what_leaves_is_not_kept(pipeline):
    graph = pipeline().infer(film("a.mp4", lambda f: [(RED, 100, 90)] * (f < 30), 100))
    assert [track.frames for track in graph.objects] == [pytest.approx((0, 30), abs=7)]


def test_a_doubtful_find_is_no_surer_for_being_kept(pipeline, monkeypatch):
    detect = BlockDetector.detect

    def fooled_once(self, frame):
        found = detect(self, frame)
        ghost = Detections(np.array([[60.0, 30, 75, 45]]), np.array([0.7]), np.array([0]))
        return Detections.joined([found, ghost]) if 0 < frame.index < 20 else found

    monkeypatch.setattr(BlockDetector, "detect", fooled_once)

    def blocks(frame):
        return [(RED, 20 + min(frame, 12), 20), (BLUE, 350 - max(frame - 12, 0), 170)]

    assert len(pipeline().infer(film("a.mp4", blocks, 150)).objects) == 2


def test_an_object_of_which_only_a_corner_changes_is_seen_whole(pipeline):
    def long_block(frame):
        return [(RED, x, 90) for x in range(20, 320, 30)] + [(RED, 320, 90 + frame % 25)]

    (track,) = pipeline().infer(film("a.mp4", long_block, 60)).objects
    assert track.frames == (0, 60) and track.boxes[:, 0].max() < 40


def test_a_moving_camera_gets_twice_the_budget(pipeline):
    made = pipeline()
    made.infer(film("a.mp4", lambda f: [(RED, 300, 90)], 151, pan=1))
    frames, _, pixels = zip(*made.detector.calls, strict=True)
    allowed = 2 * BUDGET * 6.1 + Attention().saved  # It starts with some in hand.
    assert sum(pixels[1:-1]) <= allowed and 12 < np.diff(frames).max() <= 25


def test_a_short_clip_is_looked_at_whole_twice_a_second(pipeline, monkeypatch):
    monkeypatch.setattr(schedule, "SHORT_S", 10)
    made = pipeline()
    made.infer(film("a.mp4", lambda f: [(RED, 20 + 2 * f, 90)], 101))
    assert [areas(window) for _, window, _ in made.detector.calls] == [1] * 9


@pytest.mark.parametrize("short_s", [0, 10])
@pytest.mark.parametrize("pan", [0, 2])
@pytest.mark.parametrize("first", [20, 26, 37])
def test_a_fairly_sure_object_in_view_for_one_second_is_found(
    pipeline, monkeypatch, first, pan, short_s
):
    monkeypatch.setattr(schedule, "SHORT_S", short_s)
    detect = BlockDetector.detect

    def less_sure(self, frame):
        found = detect(self, frame)
        found.scores[:] = 0.83
        return found

    monkeypatch.setattr(BlockDetector, "detect", less_sure)
    clip = film("a.mp4", lambda f: [(RED, 250, 90)] * (first <= f < first + 25), 100, pan=pan)
    frames = [track.frames for track in pipeline().infer(clip).objects]
    assert frames == [pytest.approx((first, first + 25), abs=13)]


@pytest.mark.parametrize(
    "exact", [{"every": 5}, {"tracker_options": {"gap_s": 0.4}}, {"preset": "accurate"}]
)
def test_a_pace_that_is_asked_for_is_not_stretched(pipeline, exact):
    made = pipeline(**exact)
    assert made.infer(film("a.mp4", walks_and_stands)).objects and made.detector.calls == []


def test_an_interrupted_video_goes_on_to_the_same_graph(pipeline, monkeypatch):
    monkeypatch.setenv("I2V_CACHE", "cache")
    monkeypatch.setattr(checkpoints, "EVERY_S", 0)
    clip = film("a.mp4", lambda f: [(RED, 20 + f, 20), (BLUE, 350, 170)], 345)
    whole, call = pipeline().infer(clip), WindowedBlocks.detect_window

    def failing(self, frame, *where):
        if frame.index > 330:
            raise KeyboardInterrupt
        return call(self, frame, *where)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(WindowedBlocks, "detect_window", failing)
        pipeline().infer(clip)
    resumed = pipeline()
    assert resumed.infer(clip) == whole and resumed.detector.calls[0][0] > 240
    assert not any(Path("cache/unfinished").iterdir())
