import os
import sys
from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, RED, BlockDetector, film

import i2vcli
from i2vcli.facts.objects import Objects
from i2vcli.facts.pairs import NEAR_SIZES, near_pairs
from i2vcli.perception import checkpoints


def crossing(path, frames=30, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)

    def blocks(frame):
        x = min(frame, 60) + max(frame - 100, 0)  # They stand for a while, and nothing changes.
        return [(RED, 20 + 2 * x, 80), (BLUE, 340 - 2 * x, 100)]

    return film(path, blocks, frames=frames, **options)


def test_a_batch_skips_what_is_up_to_date_and_lists_its_failures_last(i2v, blocks, write):
    for name in ("in/a.mp4", "in/deep/a.mp4", "in/c.mp4"):
        crossing(name)
    write("in/b.mp4", "not a video")

    def made(*more):
        result = i2v("infer", "in", "-o", "out", *more)
        assert result.code == 1 and result.err.splitlines()[-1].startswith("error: in/b.mp4")
        return result.err.count("→")

    assert [made(), made()] == [3, 0]
    names = ["a.mp4.graph.json", "c.graph.json", "deep_a.mp4.graph.json"]
    assert sorted(file.name for file in Path("out").iterdir()) == names
    crossing("in/c.mp4", frames=20)
    write("out/a.mp4.graph.json", "{")
    assert [made(), made("--force"), made("--preset", "fast")] == [2, 3, 3]
    assert made("--rules", write("r.yaml", "disable: [pass]")) == 3
    assert made("--rules", write("r.yaml", "disable: [meet]")) == 3


def test_a_batch_takes_whatever_opens_as_video_and_names_the_rest(i2v, blocks, write):
    write("nvr/notes.txt", "words " * 500)
    crossing("nvr/a.264", format="h264")
    crossing("nvr/b.mjpeg", codec="mjpeg")
    crossing("nvr/c", format="mpegts")
    result = i2v("infer", "nvr", "-o", "out")
    assert result.code == 0 and "left out what is not video: notes.txt." in result.err
    assert len(list(Path("out").iterdir())) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_works_in_every_command(i2v, blocks):
    Path(crossing("in/a.mp4", frames=90)).rename(os.fsdecode(b"in/caf\xe9.mp4"))
    assert "up to date" in [i2v("infer", "in").err for _ in range(2)][1]
    graph = "caf%E9.graph.json"
    assert "warning" not in i2v("view", graph).err
    assert i2v("query", graph, "*", "--clips", "cut").code == 0
    assert i2v("export", graph, "--format", "coco").code == 0


def test_any_fault_in_one_video_leaves_the_others(i2v, blocks, monkeypatch):
    detect = BlockDetector.detect
    monkeypatch.setattr(
        BlockDetector, "detect", lambda s, f: (f.index < 30 and detect(s, f)) or 1 / 0
    )
    result = i2v("infer", crossing("a.mp4", frames=60), crossing("b.mp4"))
    assert result.code == 1 and "error: a.mp4: failed with ZeroDivisionError" in result.err
    assert [file.name for file in Path().glob("*.json")] == ["b.graph.json"]


def test_a_later_call_does_not_replace_the_graph_of_another_video(i2v, blocks):
    for name in ("monday/cam.mp4", "tuesday/cam.mp4", "tuesday/cam.mp4"):
        i2v("infer", crossing(name))
    days = {
        f.name: Path(i2vcli.read_graph(f).video.path).parent.name for f in Path().glob("*.json")
    }
    assert days == {"cam.graph.json": "monday", "cam-2.graph.json": "tuesday"}


@pytest.mark.parametrize("stop_at", [50, 120, 150])
def test_an_interrupted_video_goes_on_near_where_it_stopped(blocks, monkeypatch, stop_at):
    monkeypatch.setenv("I2V_CACHE", "cache")
    monkeypatch.setattr(checkpoints, "EVERY_S", 0)
    clip, detect, seen = crossing("a.mp4", frames=170, cut_at=125), BlockDetector.detect, []
    whole = i2vcli.infer(clip, start=0.4)

    def failing(self, frame):
        if frame.index >= stop_at and not seen:
            raise KeyboardInterrupt
        return detect(self, frame)

    monkeypatch.setattr(BlockDetector, "detect", failing)
    with pytest.raises(KeyboardInterrupt):
        i2vcli.infer(clip, start=0.4)
    monkeypatch.setattr(BlockDetector, "detect", lambda s, f: seen.append(f.index) or detect(s, f))
    assert i2vcli.infer(clip, start=0.4) == whole and whole.video.cuts == [125]
    assert stop_at - 15 <= seen[0] < stop_at and not any(Path("cache/unfinished").iterdir())


def test_batched_detection_gives_the_same_graph(blocks, monkeypatch):
    clip, sizes = crossing("a.mp4", frames=120), []
    single = i2vcli.infer(clip)

    def detect_batch(self, frames):
        sizes.append(len(frames))
        return [self.detect(frame) for frame in frames]

    monkeypatch.setattr(BlockDetector, "batch_size", 4, raising=False)
    monkeypatch.setattr(BlockDetector, "detect_batch", detect_batch, raising=False)
    assert i2vcli.infer(clip) == single and max(sizes) == 4


def test_the_sweep_finds_every_pair_that_comes_near():
    random, rows = np.random.default_rng(0), []
    for id in range(60):
        place, speed, side = random.random(2) * 3000, random.normal(0, 15, 2), random.uniform(9, 60)
        for frame in range(start := random.integers(50), start + 60):
            rows.append((frame, id, "person", [*(at := place + speed * frame), *(at + side)]))
    objects = Objects(i2vcli.SceneGraph.from_boxes(rows, 3000, 3000, 10))
    place, size = np.full((2, 60, 110), np.nan, complex)
    steps = np.concatenate([np.arange(*own) for own in objects.steps])
    place[objects.row, steps], size[objects.row, steps] = objects.x + 1j * objects.y, objects.size
    near = (abs(place[:, None] - place) < NEAR_SIZES * abs(size[:, None] + size) / 2).any(axis=2)
    expected = np.argwhere(np.triu(near, 1)).tolist()
    assert [[a, b] for a, b, _ in near_pairs(objects)] == expected and 20 < len(expected) < 900
