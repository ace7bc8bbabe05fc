"""Each write of each command is stopped halfway, by `kill -9` and by a full disk."""

import json
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest
from annotations import annotate
from scenes import BLUE, RED, film, passing
from stills import block_pictures, tiny_backbone

sabotaged = pytest.importorskip("sabotage", reason="needs POSIX's resource limits").sabotaged

slow = pytest.mark.slow
BOTH = "--source stills --target in/a.mp4"
# A command that makes the earlier results, and one that replaces them or adds to them.
COMMANDS = [
    pytest.param(
        "infer in/a.mp4 --render out.mp4", "infer in/a.mp4 --render out.mp4 --end 2", marks=slow
    ),
    ("infer in -o out", "infer in -o out --end 2"),
    ("view a.graph.json -o out.html", "view in/b.graph.json -o out.html --force"),
    ("export a.graph.json --format csv -o out", "export a.graph.json --format coco -o out --force"),
    ("query a.graph.json pass --clips out", "query in/b.graph.json pass --clips out"),
    ("rules init first.yaml", "rules init second.yaml"),
    ("rules init out.yaml", "build-rcb train -o out.yaml --min-support 1"),
    pytest.param(f"adapt {BOTH} --steps 2 -o out", "adapt --steps 3 -o out", marks=slow),
    pytest.param(f"translate {BOTH} --steps 1 -o out", "translate --steps 2 -o out", marks=slow),
    pytest.param("train-sgg --steps 2 -o out", "train-sgg --steps 3 -o out", marks=slow),
]


@pytest.fixture
def workplace(i2v, install, write, monkeypatch):
    Path("work/in").mkdir(parents=True)
    monkeypatch.chdir("work")
    install("detectors", "blocks", "scenes:BlockDetector")
    small = {"size": 192, "device": "cpu"}
    sgg = {"images": "pairs.json", "words": "glove.txt", "dynamic_steps": 0, "batch": 4}
    adapt = {"backbone": "tiny", "batch": 1, "report_s": 0, "teacher": "none", "classes": "person"}
    settings = {
        "infer": {"detector": "blocks", "pixels": False},
        "adapt": small | adapt,
        "translate": small,
    }
    write("i2v.yaml", json.dumps(settings | {"train_sgg": sgg}))
    objects = [{"id": x, "label": "person", "box": [x, 0, x + 9, 9]} for x in (0, 20)]
    picture = {"objects": objects, "relations": [[0, "west", 20]]}
    write("pairs.json", json.dumps({"pictures": [picture] * 9}))
    write("glove.txt", "person 1 0 0\nwest 0 1 0\n")
    for name, y in (("a", 90), ("b", 100)):
        film(f"in/{name}.mp4", lambda f, y=y: [(RED, 90 + 3 * f, y), (BLUE, 290 - 3 * f, 96)], 70)
    i2v("infer", "in/a.mp4")
    i2v("infer", "in/b.mp4", "-o", "in/b.graph.json")
    annotate(
        "train/1.json",
        passing(),
        [(1, "walk_past", 2, 30, 120), (1, "walk_left", 2, 30, 70), (1, "walk_right", 2, 80, 120)],
    )
    block_pictures(count=2)
    tiny_backbone("tiny")


def contents(*, hidden=False):
    files = (path for path in Path().rglob("*") if path.is_file())
    return {p: p.read_bytes() for p in files if hidden or ".partial" not in str(p)}


def restore(copy):
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(copy, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("kill", [True, False], ids=["kill -9", "full disk"])
@pytest.mark.parametrize(("first", "second"), COMMANDS, ids=lambda command: command.split()[0])
def test_nothing_earlier_is_lost_and_nothing_is_half_written(workplace, first, second, kill):
    code, said = sabotaged(first, 0, kill=False)
    assert code == 0, said
    before, copy, aftermaths = contents(), shutil.copytree(".", "../copy"), []
    for doomed in count(1):
        code, said = sabotaged(second, doomed, kill=kill)
        if code == 0:
            break
        assert code == -signal.SIGKILL if kill else code == 1 and "cannot write" in said, said
        assert "Traceback" not in said
        aftermaths.append(contents(hidden=not kill))
        restore(copy)
    finished = contents()
    assert aftermaths and finished != before
    for left in aftermaths:
        assert before.keys() <= left.keys()
        assert not [
            p for p, content in left.items() if content not in (before.get(p), finished.get(p))
        ]
