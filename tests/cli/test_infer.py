import json
import signal
import subprocess
import sys
from pathlib import Path

import av
import cv2
import pytest
from scenes import BLUE, RED, backdrop, film, passing, write_video

import i2vcli
from i2vcli.video.decode import first_picture

pytestmark = pytest.mark.usefixtures("blocks")


def crossing(name="a.mp4"):
    Path(name).parent.mkdir(exist_ok=True)
    return film(name, lambda f: [(RED, 60 + 4 * f, 90), (BLUE, 200, 96)], 70)


def test_the_graph_lands_in_the_current_folder_and_the_table_on_stderr(i2v):
    result = i2v("infer", crossing("in/a.mp4"))
    assert (result.code, result.out) == (0, "")
    assert "pass" in result.err and "2 objects" in result.err
    assert json.loads(Path("a.graph.json").read_text())["video"]["path"] == "in/a.mp4"
    assert i2vcli.read_graph("a.graph.json").relations == i2vcli.infer("in/a.mp4").relations


def test_stdout_holds_only_the_graph(i2v):
    result = i2v("infer", crossing(), "-o", "-", "--start", "1s", "--end", "0:02")
    graph = json.loads(result.out)
    assert (graph["video"]["frames"], graph["video"]["analysed"]) == (70, [25, 50])
    assert graph["objects"][0]["frames"] == [25, 50]


def test_relinking_gives_what_the_full_run_gave_without_the_video(i2v):
    i2v("infer", crossing(), "--all-relations")
    Path("a.mp4").unlink()
    assert i2v("infer", "--tracks", "a.graph.json", "--all-relations").code == 0
    assert i2vcli.read_graph("a.relinked.graph.json") == i2vcli.read_graph("a.graph.json")


def test_mot_tracks_get_the_camera_from_their_video(i2v, write):
    film("a.mp4", lambda f: [(RED, 300, 90)], pan=4)
    write("t.txt", "".join(f"{f + 1},7,{301 - 4 * f},91,30,60\n" for f in range(50)))
    i2v("infer", "a.mp4", "--tracks", "t.txt")
    graph = i2vcli.read_graph("a.graph.json")
    assert (graph.video.fps, graph.objects[0].id) == (25, 7)
    assert graph.video.camera[1:, 0].mean() == pytest.approx(-4, abs=0.1)


def test_a_batch_goes_on_past_a_bad_file_and_keeps_namesakes_apart(i2v, write):
    film(write("x/a.mp4", ""), lambda f: [], 3)
    film(write("y/a.mp4", ""), lambda f: [], 5)
    result = i2v("infer", write("bad.mp4", "text"), "x", "y", "-o", "out")
    assert result.code == 1 and result.err.splitlines()[-1].startswith("error: bad.mp4")
    assert [i2vcli.read_graph(p).video.frames for p in sorted(Path("out").iterdir())] == [3, 5]


def test_a_picture_without_objects_gives_a_valid_empty_graph(i2v):
    cv2.imwrite("a.png", backdrop(0))
    assert i2v("infer", "a.png").code == 0
    graph = i2vcli.read_graph("a.graph.json")
    assert (graph.video.frames, graph.objects, graph.relations) == (1, [], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", None, "No such file"),
        ("a.mp4", "", "empty"),
        ("a.mp4", "words " * 500, "not a video"),
        ("a.txt", "words\n" * 500, "not a video"),
        ("a.jpg", "words " * 500, "a.jpg"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(i2v, write, name, content, cause):
    if content is not None:
        write(name, content)
    result = i2v("infer", name)
    assert result.code == 1 and result.err.count("\n") == 1 and cause in result.err
    assert not list(Path().glob("*.json"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.mp4", "-o", "a.mp4"],
        ["a.mp4", "--render", "./a.mp4"],
        ["a.mp4", "--render", "b", "-o", "b"],
        ["a.mp4", "--preset", "quick"],
        ["a.mp4", "--start", "2", "--end", "1"],
        ["a.mp4", "--start", "60"],
        ["a.mp4", "--classes", "persn"],
        ["a.mp4", "--format", "xml"],
        ["a.mp4", "--detector", "nothing"],
        [],
    ],
)
def test_a_wrong_call_exits_with_2_and_harms_nothing(i2v, arguments):
    before = Path(film("a.mp4", lambda f: [], 3)).read_bytes()
    result = i2v("infer", *arguments)
    assert result.code == 2 and result.err.count("\n") == 1
    assert Path("a.mp4").read_bytes() == before


def test_the_render_shows_boxes_and_lasts_as_long_as_the_input(i2v):
    picture = backdrop(0, 400)
    picture[90:150, 100:130] = RED
    write_video("a.mkv", [picture] * 4, times_ms=[0, 40, 900, 1000])
    assert i2v("infer", "a.mkv", "--render", "b.mp4").code == 0
    with av.open("b.mp4") as rendered:
        codec = rendered.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert rendered.duration / av.time_base == pytest.approx(1.1)
        assert [frame.time for frame in rendered.decode()] == pytest.approx([0, 0.04, 0.9, 1])
    tag = first_picture(Path("b.mp4")).rgb((400, 240))[83:88, 102:125].astype(int)
    assert (tag[..., 2] - tag[..., 0]).mean() > 50


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_write_keeps_the_old_file_and_leaves_no_other(write, number):
    i2vcli.write_graph(passing(), "t.json")
    write("out/g.json", "old")
    script = (
        "import os, signal; from i2vcli.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"os.fsync = lambda _: signal.raise_signal({int(number)});"
        "main(['infer', '--tracks', 't.json', '-o', 'out/g.json', '--force'])"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ended.returncode == 128 + number and "Traceback" not in ended.stderr
    assert {p.name: p.read_text() for p in Path("out").iterdir()} == {"g.json": "old"}


def test_configs_are_checked_and_flags_win(i2v, write):
    i2vcli.write_graph(passing(), "t.json")
    write("c/r.yaml", "disable: [pass]")
    config = write("c/run.yaml", "Rules: r.yaml\nend: 1s\n")
    graph = json.loads(
        i2v("infer", "--tracks", "t.json", "--config", config, "--end", 6, "-o", "-").out
    )
    assert [r["predicate"] for r in graph["relations"] if r["object"]] == ["approach", "move away"]
    result = i2v("infer", "a.mp4", "--config", write("bad.yaml", "\nprest: fast"))
    assert result.err == 'error: bad.yaml:2: unknown key "prest". Did you mean "preset"?\n'


def test_a_broken_plugin_breaks_only_itself(i2v, install):
    install("detectors", "broken", "no_such_module:Detector")
    assert "BROKEN" in i2v("plugins").out
    assert i2v("infer", film("a.mp4", lambda f: [], 3)).code == 0
    assert "does not load" in i2v("infer", "a.mp4", "--detector", "broken").err


def test_help_imports_nothing_heavy():
    script = "import sys, i2vcli.cli.main; print({'numpy', 'pydantic', 'av'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_labels_cannot_send_escapes_to_the_terminal(i2v):
    graph = passing()
    graph.objects[0].label = "\x1b[2J[bold]"
    i2vcli.write_graph(graph, "t.json")
    printed = i2v("infer", "--tracks", "t.json").err
    assert "\x1b" not in printed and "[bold]" in printed
