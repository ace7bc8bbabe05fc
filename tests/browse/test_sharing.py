"""Pages, clips and renders hold the analysed time alone: no tags, and sound only on request."""

import base64
import json
import re
from pathlib import Path

import av
import numpy as np
import pytest
from scenes import BLUE, RED, film, with_sound

import i2vcli
from i2vcli.video.decode import first_picture

pytestmark = pytest.mark.usefixtures("blocks")
PLACE = "+10.0000+010.0000/"


@pytest.fixture
def phone():
    film("silent.mp4", lambda f: [(RED, 20 + 3 * f, 90), (BLUE, 200, 96)], 120)
    return with_sound("silent.mp4", "phone.mp4", tags={"location": PLACE, "title": "Home"})


def shared(i2v, window, flags=()):
    i2v("infer", "phone.mp4", *window, "--render", "render.mp4", *flags)
    i2v("view", "phone.graph.json", *flags)
    i2v("query", "phone.graph.json", "pass", "--clips", "cut", *flags)
    data = re.search(r'json">(.*?)</script>', Path("phone.html").read_text())[1]
    Path("page.mp4").write_bytes(base64.b64decode(json.loads(data)["embedded"]))
    (clip,) = Path("cut").iterdir()
    return [Path("page.mp4"), Path("render.mp4"), clip]


@pytest.mark.parametrize(("window", "frames"), [([], 120), (["--start", 1.2, "--end", 3.6], 60)])
def test_only_the_analysed_pictures_are_shared(i2v, phone, window, frames):
    for file in shared(i2v, window):
        content = file.read_bytes()
        assert b"Home" not in content and content.index(b"moov") < content.index(b"mdat")
        with av.open(str(file)) as container:
            assert [stream.type for stream in container.streams] == ["video"]
            assert not [key for key in container.metadata if "location" in key]
            count = len(list(container.decode()))
        assert count == frames or (file.parent.name == "cut" and not window and count < frames)


def test_sound_is_kept_on_request_and_only_for_that_time(i2v, phone):
    for file in shared(i2v, ["--start", 1.2, "--end", 3.6], ["--sound"]):
        with av.open(str(file)) as container:
            samples = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        assert len(samples) / 48_000 == pytest.approx(2.4, abs=0.05)
        # The source grows louder by a tenth of full scale each second.
        first, last = (np.abs(part).max() for part in (samples[:4800], samples[-7200:]))
        assert last / first == pytest.approx(3.6 / 1.3, rel=0.1)


def test_a_render_is_tagged_and_keeps_its_colours(i2v, phone):
    i2v("infer", "phone.mp4", "--end", 0.2, "--render", "render.mp4")
    before, after = (first_picture(Path(name)) for name in ("phone.mp4", "render.mp4"))
    red = [frame.rgb((400, 240))[110:130, 28:42].mean(axis=(0, 1)) for frame in (before, after)]
    assert after.picture.colorspace == 1
    after.picture.colorspace = 6  # As a player would read it if the tag named the other matrix.
    misread = after.rgb((400, 240))[110:130, 28:42].mean(axis=(0, 1))
    assert np.abs(red[1] - red[0]).sum() < np.abs(misread - red[0]).sum() / 2


def test_subtitles_count_from_where_a_player_starts(i2v, phone):
    with_sound("silent.mp4", "late.mkv", pictures_from_s=1)
    graph = i2vcli.infer("late.mkv")
    i2v("infer", "late.mkv", "--format", "webvtt")
    start_s = float(re.search(r"00:00:(\S+) -->", Path("late.vtt").read_text())[1])
    assert start_s == pytest.approx(graph.relations[0].seconds[0] + 1, abs=0.15)
