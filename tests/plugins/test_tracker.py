import numpy as np
import pytest
from scenes import BLUE, RED, BlockDetector, backdrop, film, said, write_video

import i2vcli

pytestmark = pytest.mark.usefixtures("blocks")


def test_boxes_between_keyframes_follow_a_curved_path():
    def place(frame):
        return 60 + 4 * frame, 90 + 30 * np.sin(frame / 4)

    (track,) = i2vcli.infer(film("a.mp4", lambda f: [(RED, *place(f))])).objects
    assert track.frames == (0, 50)
    assert np.abs(track.boxes[:, :2] - [place(frame) for frame in range(50)]).mean() < 2


def test_identities_survive_a_crossing_and_give_one_pass():
    graph = i2vcli.infer(
        film("a.mp4", lambda f: [(RED, 40 + 3 * f, 90), (BLUE, 330 - 3 * f, 96)], 100)
    )
    moves = sorted(track.boxes[-1, 0] - track.boxes[0, 0] for track in graph.objects)
    assert moves == pytest.approx([-297, 297], abs=6)
    assert [predicate for _, predicate, _ in said(graph)] == ["pass"]


def test_a_short_occlusion_keeps_the_identity():
    graph = i2vcli.infer(
        film("a.mp4", lambda f: [] if 35 < f < 62 else [(RED, 30 + 3 * f, 90)], 100)
    )
    assert [track.frames for track in graph.objects] == [(0, 100)]
    assert graph.objects[0].boxes[50, 0] == pytest.approx(180, abs=10)


def test_a_short_trip_out_of_view_keeps_the_identity_and_has_no_boxes():
    def blocks(frame):
        return [(RED, np.interp(frame, [0, 50, 100], [100, 600, 100]), 90)]

    (track,) = i2vcli.infer(film("a.mp4", blocks, 100)).objects
    assert track.frames == (0, 100) and not track.visible[38:62].any()


@pytest.mark.parametrize("first", [20, 25, 30])
def test_an_object_in_view_for_one_second_is_found(first):
    graph = i2vcli.infer(film("a.mp4", lambda f: [(RED, 100, 90)] * (first <= f < first + 25), 75))
    assert [track.frames for track in graph.objects] == [pytest.approx((first, first + 25), abs=8)]


def test_a_pan_is_measured_and_moves_nobody(write):
    rules = write("r.yaml", "rules: [{infer: goes, while: [moving]}]")
    graph = i2vcli.infer(
        film("a.mp4", lambda f: [(RED, 210, 90), (BLUE, 350, 90)], pan=4), rules=rules
    )
    assert graph.video.camera[1:].mean(axis=0) == pytest.approx([-4, 0, 1, 0], abs=0.1)
    assert len(graph.objects) == 2 and graph.relations == []


def test_tracks_end_at_a_cut():
    graph = i2vcli.infer(film("a.mp4", lambda f: [(RED, 100, 90)], cut_at=31))
    assert graph.video.cuts == [31]
    assert [track.frames for track in graph.objects] == [(0, 31), (31, 50)]


def test_a_pause_in_the_timestamps_is_a_cut_and_changes_nothing_before_it():
    def blocks(frame):
        return [(RED, 40 + 4 * frame, 90), (BLUE, 180, 96)]

    times_ms = [40 * frame + 3_600_000 * (frame >= 70) for frame in range(80)]
    lossless = {"encoder": {"crf": "0"}}
    paused = i2vcli.infer(film("a.mkv", blocks, 80, times_ms=times_ms, **lossless))
    ended = i2vcli.infer(film("b.mkv", blocks, 70, **lossless))
    assert paused.video.cuts == [70] and paused.video.fps == pytest.approx(25)
    assert paused.relations == ended.relations != []


def test_a_fast_pan_is_no_cut():
    assert i2vcli.infer(film("a.mp4", lambda f: [], pan=18)).video.cuts == []


def test_a_still_stretch_is_detected_once_unless_every_is_given(monkeypatch):
    seen, detect = [], BlockDetector.detect
    monkeypatch.setattr(BlockDetector, "detect", lambda s, f: seen.append(f.index) or detect(s, f))
    video = film("a.mp4", lambda f: [(RED, 100, 90)])
    assert [track.frames for track in i2vcli.infer(video).objects] == [(0, 50)]
    i2vcli.infer(video, every=20)
    assert seen == [0, 0, 20, 40, 49]


def test_a_track_takes_the_label_that_most_sightings_give(monkeypatch):
    detect = BlockDetector.detect

    def wavering(self, frame):
        found = detect(self, frame)
        found.classes[:] = frame.index == 0
        return found[np.array([0, 0])]  # And each object twice.

    monkeypatch.setattr(BlockDetector, "labels", ("car", "truck"))
    monkeypatch.setattr(BlockDetector, "detect", wavering)
    graph = i2vcli.infer(film("a.mp4", lambda f: [(RED, 50 + 2 * f, 90)]))
    assert [(track.label, track.frames) for track in graph.objects] == [("car", (0, 50))]


def test_a_parked_thing_keeps_its_id_however_long_it_is_hidden():
    clip = film("a.mp4", lambda f: [(RED, 100, 90)] * (not 20 <= f < 160), 180, fps=5)
    (track,) = i2vcli.infer(clip).objects
    assert track.frames == (0, 180) and not track.visible[40:140].any()


def test_a_parked_thing_stays_put_while_something_slides_before_it():
    def picture(frame):
        world = backdrop(0, 400)
        world[90:150, 140:260] = (backdrop(2, 120, 60) / 500 + 0.55) * RED
        left = np.interp(frame, [20, 45, 90, 115], [-40, 120, 120, 280])
        world[70:170, max(round(left), 0) : round(left) + 160] = 128
        return world

    graph = i2vcli.infer(write_video("a.mp4", map(picture, range(180)), 10))
    (track,) = graph.objects
    assert np.nanmax(np.abs(track.boxes - [140, 90, 260, 150])) < 4
    assert track.frames == (0, 180) and graph.events == []


def test_ids_hold_at_one_frame_a_second():
    clip = film("a.mp4", lambda f: [(RED, 20 + 32 * f, 60), (BLUE, 350 - 32 * f, 130)], 11, fps=1)
    assert [track.frames for track in i2vcli.infer(clip).objects] == [(0, 11)] * 2
