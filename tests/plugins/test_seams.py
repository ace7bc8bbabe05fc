"""What a plugin can count on: how it is built, what it is asked, and how its mistakes are told."""

from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, RED, BlockDetector, actor, film, said, scene

import i2vcli
from i2vcli.backends import CropRequest, Detections, Embedder, FactInfo, FactProvider, Options
from i2vcli.video.packets import PacketReader

ASKED = []


class Redness(Embedder):
    def embed(self, frame, boxes):
        pixels, corners = frame.rgb(), boxes.astype(int)
        return np.array(
            [pixels[y1:y2, x1:x2, :1].mean(axis=(0, 1)) / 255 for x1, y1, x2, y2 in corners]
        )


class Paint(FactProvider):
    """`paint.red` reads the subject's pixels, and `paint.level` gives an option."""

    reads_pixels = True

    class Options(Options):
        level: float = 0.0

    @classmethod
    def declare(cls, entry_name):
        return {"paint.": FactInfo(about_pairs=True)}

    def __init__(self, options):
        self.level, self.embedder = options.level, Redness(None)
        ASKED.append("built")

    def crops(self, name, rows):
        pairs, positions = rows.pairs, np.arange(len(rows.pairs))
        frames = pairs.frame_ranges(positions, positions + 1)[:, 0]
        request = CropRequest(self.embedder, frames, rows.objects.boxes[pairs.subject])
        return [request] if name == "paint.red" else []

    def provide(self, name, rows):
        ASKED.append(rows.wanted)
        for request in self.crops(name, rows):
            return rows.crops.embeddings(request)[:, 0]
        return np.full(len(rows.timelines), self.level)


@pytest.fixture
def paint(install, monkeypatch, write):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    install("facts", "paint", "test_seams:Paint")
    monkeypatch.setattr("i2vcli.facts.pairs.BATCH_STEPS", 10)  # Each pair is a batch.
    import test_seams

    test_seams.ASKED.clear()
    return test_seams.ASKED


def test_a_provider_is_built_once_with_its_options_and_asked_for_the_rows_that_matter(paint, write):
    rules = write(
        "r.yaml", "rules: [{infer: own, subject: person, object: dog, while: paint.level}]"
    )
    graph = scene(
        *(
            actor((x, 400), label=label)
            for x, label in ((500, "person"), (600, "dog"), (700, "dog"))
        )
    )
    found = i2vcli.infer(tracks=graph, rules=rules, fact_options={"paint": {"level": 0.9}})
    assert [one for one in said(found) if one[1] == "own"] == [(1, "own", 2), (1, "own", 3)]
    assert paint[0] == "built" and [rows.tolist() for rows in paint[1:]] == [[True, False]] * 2


def test_all_crops_come_from_one_pass_over_the_video(paint, blocks, write, monkeypatch):
    graph = i2vcli.infer(
        film("a.mp4", lambda f: [(RED, 90, 90), (BLUE, 150, 90), ((20, 230, 20), 210, 90)])
    )
    passes, decode = [], PacketReader.pictures
    monkeypatch.setattr(PacketReader, "pictures", lambda *given: passes.append(1) or decode(*given))
    found = i2vcli.infer(
        tracks=graph, rules=write("r.yaml", "rules: [{infer: outshine, while: paint.red}]")
    )
    (red,) = (track.id for track in graph.objects if track.boxes[0, 0] < 100)
    assert [relation.subject for relation in found.find("outshine")] == [red, red]
    assert len(passes) == 1


def test_no_detections_may_be_plain_empty_arrays():
    assert Detections(np.array([]), np.array([]), np.array([])).boxes.shape == (0, 4)


@pytest.mark.parametrize(
    ("boxes", "scores", "classes", "cause"),
    [
        ([[0, 0, 9, 9]], [95], [0], "the score 95"),
        ([0, 0, 9, 9], [0.9], [0], "of the shapes"),
        ([[50, 50, 9, 9]], [0.9], [0], "not [x1, y1, x2, y2]"),
        ([[0, 0, 9, 9]], [0.9], ["person"], "not indices"),
        ([[0, 0, 9, 9]], [0.9], [3], "1 labels gave class 3"),
    ],
)
def test_a_detectors_mistake_is_named_at_once(
    i2v, blocks, monkeypatch, boxes, scores, classes, cause
):
    monkeypatch.setattr(BlockDetector, "detect", lambda *_: Detections(boxes, scores, classes))
    result = i2v("infer", film("a.mp4", lambda f: [], 3))
    assert result.code == 1 and result.err.count("\n") == 1 and cause in result.err


def test_any_tracker_gets_cuts_and_the_cameras_motion(blocks):
    clip = film("a.mp4", lambda f: [(RED, 260, 90), (BLUE, 350, 90)], pan=2, cut_at=40, frames=60)
    graph = i2vcli.infer(clip, tracker="iou", every=3)
    assert [track.frames for track in graph.objects] == [(0, 40)] * 2 + [(40, 60)] * 2
    assert graph.video.cuts == [40] and not graph.find("pass|approach|move*")


def test_a_pipeline_leaves_its_callers_settings_alone():
    from i2vcli.pipeline.settings import InferSettings

    settings = InferSettings(format="vidvrd")
    assert i2vcli.Pipeline(settings).settings.all_relations and not settings.all_relations
