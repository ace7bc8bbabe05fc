"""A student detects while its teacher agrees with it, and no longer."""

import logging
from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, RED, WindowedBlocks, film

import i2vcli
from i2vcli.backends import Detections
from i2vcli.perception import checkpoints, schedule
from i2vcli.perception.supervision import Student, Trust
from i2vcli.video.decode import Video


class Teacher(WindowedBlocks):
    """Whatever is in the lower half is a dog."""

    labels, even_score = ("dog", "person"), 0.85

    def detect(self, frame):
        boxes = super().detect(frame).boxes
        return Detections(boxes, np.full(len(boxes), 0.999), 1 * (boxes[:, 1] < 120))


class Pupil(WindowedBlocks):
    """It knows only people, in the upper half."""

    def detect(self, frame):
        found = super().detect(frame)
        return found[found.boxes[:, 1] < 120]


class Stranger(WindowedBlocks):
    def detect(self, frame):
        return Detections.empty()


class Tired(Pupil):
    def detect(self, frame):
        return super().detect(frame) if frame.seconds < 12 else Detections.empty()


class Exotic(WindowedBlocks):
    labels = ("person", "forklift")


@pytest.fixture
def pipeline(install, monkeypatch):
    monkeypatch.setattr(schedule, "SHORT_S", 0)
    for kind in (Teacher, Pupil, Stranger, Tired, Exotic):
        install("detectors", kind.__name__.lower(), f"{__name__}:{kind.__name__}")
    return lambda **settings: i2vcli.Pipeline(detector="teacher", pixels=False, **settings)


def pacing(frames=200, dog_from=np.inf):
    def blocks(frame):
        x = 20 + abs(4 * frame % 600 - 300)
        return [(RED, x, 20)] + [(BLUE, 350 - x, 170)] * (frame >= dog_from)

    return film("a.mp4", blocks, frames, fps=10)


def spans(graph):
    return [(track.label, *track.frames) for track in graph.objects]


@pytest.mark.parametrize("students", [["pupil"], ["stranger", "pupil"]])
def test_the_student_that_agrees_does_most_of_the_work(pipeline, students):
    made = pipeline(student=students)
    assert spans(made.infer(pacing())) == [("person", 0, 200)]
    checks, own = made.detector.calls, made.detectors.students[-1].detector.calls
    assert 3 <= len(checks) <= 6 and len(own) > 35 and checks[-1][0] > 100


def test_another_cameras_student_changes_nothing(pipeline):
    clip = pacing(100)
    assert pipeline(student="stranger").infer(clip).objects == pipeline().infer(clip).objects


def test_the_teacher_takes_over_from_a_student_that_fails(pipeline):
    made = pipeline(student="tired")
    graph = made.infer(pacing(260))
    assert sum(track.visible.sum() for track in graph.objects) > 230
    assert len([call for call in made.detector.calls if call[0] > 160]) >= 18


def test_what_the_student_never_learned_is_found_soon(pipeline):
    graph = pipeline(student="pupil").infer(pacing(260, dog_from=170))
    (person, *whole), (dog, first, end) = spans(graph)
    assert (person, whole, dog, end) == ("person", [0, 260], "dog", 260) and first <= 170 + 45


def test_a_class_that_is_not_wanted_does_not_call_the_teacher(pipeline):
    made = pipeline(student="pupil", classes="person")
    assert spans(made.infer(pacing(dog_from=0))) == [("person", 0, 200)]
    assert len(made.detector.calls) < 15


def test_a_student_needs_a_teacher_of_its_classes(pipeline):
    with pytest.raises(i2vcli.I2VError, match='exotic: its teacher has no class "forklift"'):
        pipeline(student="exotic").load_models()


def test_a_watcher_uses_it_too_and_says_how_much(pipeline, caplog):
    made = pipeline(student="pupil")
    watcher = i2vcli.Watcher(made)
    with caplog.at_level(logging.INFO, "i2v"):
        events = [
            event for frame in Video(Path(pacing(100))).frames() for event in watcher.push(frame)
        ]
        watcher.close()
    assert events and len(made.detector.calls) <= 5 and "a student detected 1" in caplog.text


def test_trust_outlasts_an_interruption(pipeline, monkeypatch):
    monkeypatch.setenv("I2V_CACHE", "cache")
    monkeypatch.setattr(checkpoints, "EVERY_S", 0)
    clip, detect = pacing(150), Pupil.detect
    whole = pipeline(student="pupil").infer(clip)

    def failing(self, frame):
        if frame.index > 130:
            raise KeyboardInterrupt
        return detect(self, frame)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Pupil, "detect", failing)
        pipeline(student="pupil").infer(clip)
    resumed = pipeline(student="pupil")
    assert resumed.infer(clip) == whole and all(call[0] > 140 for call in resumed.detector.calls)


def test_an_overloaded_watcher_leaves_a_trusted_student_alone(pipeline):
    watcher = i2vcli.Watcher(made := pipeline(student="pupil"))
    watcher.is_overloaded = True
    for frame in Video(Path(pacing(60))).frames():
        watcher.push(frame)
    assert made.detector.calls[-1][0] <= 10 < made.detectors.students[0].detector.calls[-1][0]


def test_trust_outlasts_a_watchers_graph(pipeline):
    clip, counts = Path(pacing(60)), []
    for graph_s in (600, 5):
        watcher = i2vcli.Watcher(made := pipeline(student="pupil"), graph_s=graph_s)
        for frame in Video(clip).frames():
            watcher.push(frame)
        counts.append(len(made.detector.calls))
    assert counts[1] <= counts[0] + 1


def test_one_missed_object_after_a_long_quiet_ends_the_trust():
    teacher = Teacher(None)
    students, trust = [Student(Pupil(None), teacher, [1])], Trust(student=0)
    someone = Detections(np.array([[0.0, 0, 9, 9]]), np.array([0.9]), np.array([1]))
    trust.check(0, students, Detections.empty(), 0, lambda _: Detections.empty())
    assert trust.student == 0
    trust.check(9, students, someone, 0, lambda _: Detections.empty())
    assert trust.student is None
