"""No command replaces a file that is not its own output for the same input."""

import json
import os
import shutil
from pathlib import Path

import pytest
from scenes import BLUE, RED, film

import i2vcli

pytestmark = pytest.mark.usefixtures("blocks")
PRECIOUS = b"rules: []\n# The user's own.\n"


def crossing(path, y=90):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return film(path, lambda f: [(RED, 60 + 4 * f, y), (BLUE, 200, 96)], 70)


@pytest.fixture
def made(i2v):
    assert i2v("infer", crossing("a.mp4")).code == 0


def names(pattern="*.json"):
    return sorted(str(path) for path in Path().glob(pattern))


@pytest.mark.parametrize(
    "command",
    [
        "infer a.mp4 -o {}",
        "infer a.mp4 --render {}",
        "infer a.mp4 --format csv -o {}",
        "infer --tracks a.graph.json -o {}",
        "view a.graph.json -o {}",
        "export a.graph.json --format mot -o {}",
        "export . --format csv -o {}",
        "rules init {}",
    ],
)
def test_a_named_output_that_is_the_users_stays_unless_forced(i2v, made, write, command):
    arguments = command.format(mine := write("mine.csv", PRECIOUS)).split()
    result = i2v(*arguments)
    assert result.code == 2 and result.err.count("\n") == 1 and "--force" in result.err
    assert mine.read_bytes() == PRECIOUS
    assert i2v(*arguments, "--force").code == 0 and mine.read_bytes() != PRECIOUS


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        ("view a.graph.json", ".html"),
        ("export a.graph.json --format webvtt", ".vtt"),
        ("export a.graph.json --format mot", ".txt"),
        ("infer a.mp4 --format csv", ".csv"),
        ("infer --tracks a.graph.json", ".relinked.graph.json"),
    ],
)
def test_a_name_of_its_own_choice_steps_aside_and_is_then_reused(i2v, made, write, command, suffix):
    mine = write(f"a{suffix}", PRECIOUS)
    before = set(names("*"))
    assert [i2v(*command.split()).code for _ in range(2)] == [0, 0]
    assert mine.read_bytes() == PRECIOUS and len(set(names("*")) - before) == 1


def test_clips_and_the_rule_schema_step_aside(i2v, made, write):
    i2v("query", "a.graph.json", "pass", "--clips", "cut")
    (clip,) = Path("cut").iterdir()
    schema = write("i2v-rules.schema.json", PRECIOUS)
    clip.write_bytes(PRECIOUS)
    i2v("query", "a.graph.json", "pass", "--clips", "cut")
    i2v("rules", "init")
    assert clip.read_bytes() == schema.read_bytes() == PRECIOUS and len(names("cut/*")) == 2


def test_a_folder_with_the_users_own_config_is_not_a_run(i2v, write):
    config = write("mine/config.yaml", "version: 1\ndevice: cpu\nseed: 1\n")
    result = i2v("translate", "--source", "s", "--target", "t", "-o", "mine")
    assert "is not a run" in result.err and config.read_text().endswith("seed: 1\n")


def test_an_output_that_was_edited_or_made_read_only_stays(i2v, made):
    graph = Path("a.graph.json")
    graph.write_text(edited := graph.read_text().replace("person", "guard"))
    assert "has been changed" in i2v("infer", "a.mp4", "-o", graph).err
    i2v("infer", "a.mp4")
    Path("a-2.graph.json").chmod(0o444)
    assert "read-only" in i2v("infer", "a.mp4", "-o", "a-2.graph.json").err
    assert "read-only" in i2v("build-rcb", graph, "-o", "a-2.graph.json").err
    assert graph.read_text() == edited


def test_force_never_reaches_an_input(i2v, made):
    before = Path("a.mp4").read_bytes()
    os.link("a.mp4", "same.mp4")
    assert "also an input" in i2v("infer", "a.mp4", "-o", "same.mp4", "--force").err
    assert Path("same.mp4").read_bytes() == before


@pytest.mark.parametrize("second_card", ["card", "other card"])
@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_two_cards_with_one_file_name_get_two_graphs(i2v, second_card, flags):
    i2v("infer", crossing("card/C0001.mp4").rpartition("/")[0], "-o", "out")
    first = Path("out/C0001.graph.json").read_bytes()
    shutil.rmtree("card")
    crossing(f"{second_card}/C0001.mp4", y=100)
    for _ in range(2):
        i2v("infer", second_card, "-o", "out", *flags)
    assert Path("out/C0001.graph.json").read_bytes() == first and len(names("out/*")) == 2


def test_a_graph_from_another_machine_is_known_by_its_video(i2v, made, monkeypatch):
    monkeypatch.setenv("I2V_CACHE", "empty cache")
    assert i2v("infer", "a.mp4", "--end", 1).code == 0 and names() == ["a.graph.json"]
    monkeypatch.setenv("I2V_CACHE", "another empty cache")
    assert "another input" in i2v("infer", crossing("b.mp4", y=100), "-o", "a.graph.json").err


def test_a_recording_that_has_grown_keeps_its_graph(i2v):
    part = Path(crossing("cam.ts")).read_bytes()
    i2v("infer", "cam.ts")
    Path("cam.ts").write_bytes(part + part)
    assert "warning" not in i2v("view", "cam.graph.json").err
    i2v("infer", "cam.ts")
    assert names() == ["cam.graph.json"]
    assert i2vcli.read_graph("cam.graph.json").video.frames == 140


def test_a_batch_mends_the_path_of_a_video_that_has_moved(i2v):
    crossing("old/a.mp4")
    i2v("infer", "old", "-o", "out")
    Path("old").rename("new")
    assert "1 of 1 graph were up to date" in i2v("infer", "new", "-o", "out").err
    assert json.loads(Path("out/a.graph.json").read_text())["video"]["path"] == "../new/a.mp4"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("view a.graph.json", 0),
        ("view a.graph.json --video a.mp4", 1),
        ("query a.graph.json pass --clips cut", 1),
        ("infer --tracks a.graph.json", 0),
        ("infer --tracks a.graph.json --render b.mp4", 1),
        ("infer a.mp4 --tracks a.graph.json", 1),
    ],
)
def test_a_graph_notices_that_its_video_has_been_replaced(i2v, made, command, code):
    crossing("a.mp4", y=100)
    result = i2v(*command.split())
    assert result.code == code and "has been replaced" in result.err
    assert names("**/*.mp4") == ["a.mp4"]
    assert not any('"embedded"' in page.read_text() for page in Path().glob("*.html"))
