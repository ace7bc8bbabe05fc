import socket
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from scenes import RED, backdrop, film, with_sound, write_video

from i2vcli.errors import I2VError
from i2vcli.video.decode import Video, first_picture
from i2vcli.video.frame import Frame
from i2vcli.video.packets import PacketReader


def counting(frames=40):
    """Each frame's brightness tells its number."""
    return [np.full((48, 64, 3), 5 * index + 20, np.uint8) for index in range(frames)]


def number_of(frame):
    return round((frame.rgb().mean() - 20) / 5)


def decoded(path, *window, fps=None):
    video = Video(Path(path), fps)
    return list(video.frames(*window)), video.info()


CONTAINERS = [
    ("a.mp4", "libx264"),
    ("Ünï 视频 %d:1.MOV", "libx264"),
    ("a.mkv", "libx264"),
    ("a.ts", "libx264"),
    ("a.webm", "libvpx-vp9"),
    ("a.avi", "mpeg4"),
    ("b.avi", "libx264"),
    ("a.h264", "libx264"),
]


@pytest.mark.parametrize(("name", "codec"), CONTAINERS)
@pytest.mark.parametrize("window", [(0, 99), (0.6, 1.2), (0.96, 99), (0.48, 0.5)])
def test_frames_keep_their_numbers_and_times_in_any_window(name, codec, window):
    write_video(f"plain{Path(name).suffix.lower()}", counting(), codec=codec)
    Path(f"plain{Path(name).suffix.lower()}").rename(name)
    frames, info = decoded(name, *window)
    expected = [index for index in range(40) if window[0] <= index / 25 < window[1]]
    assert [frame.index for frame in frames] == [number_of(frame) for frame in frames] == expected
    assert [frame.seconds for frame in frames] == pytest.approx([index / 25 for index in expected])
    assert (info.frames, info.fps, info.timestamps, info.damaged) == (40, 25, None, False)
    assert info.analysed == (expected[0], expected[-1] + 1)


def test_a_varying_rate_is_listed_from_the_first_frame():
    write_video("a.mkv", counting(4), times_ms=[1000, 1040, 1400, 1440])
    assert decoded("a.mkv")[1].timestamps == pytest.approx([0, 0.04, 0.4, 0.44])
    assert decoded("a.mkv", fps=2)[1].frame_times().tolist() == [0, 0.5, 1, 1.5, 2]


def test_joined_recordings_keep_time_rising():
    part = Path(write_video("a.ts", counting(20))).read_bytes()
    Path("both.ts").write_bytes(part + part)
    assert [frame.seconds for frame in decoded("both.ts")[0]] == pytest.approx(np.arange(40) / 25)


def awkward(kind):
    """Files whose packets do not tell their frames."""
    moving = [np.roll(backdrop(0, 160, 96), 3 * index, axis=1) for index in range(100)]
    if kind == "program stream":
        return write_video("a.mpg", moving, format="vob", encoder={"crf": "30"})
    if kind == "recovery points":
        return write_video("a.ts", moving, encoder={"x264-params": "intra-refresh=1"})
    part = Path(write_video("a.ts", moving[:50])).read_bytes()
    Path("a.ts").write_bytes(part + part)
    return "a.ts"


@pytest.mark.parametrize("kind", ["program stream", "recovery points", "joined"])
def test_a_window_gives_the_frames_that_decoding_from_the_start_gives(kind):
    whole, info = decoded(path := awkward(kind))
    assert info.frames == 100
    for start_s, end_s in ((1.7, 2.5), (3, 99), (0, 1), (0.5, 0.6)):
        frames, windowed = decoded(path, start_s, end_s)
        expected = [frame for frame in whole if start_s <= round(frame.seconds, 4) < end_s]
        assert [(f.index, f.seconds) for f in frames] == [(f.index, f.seconds) for f in expected]
        assert np.array_equal([f.rgb() for f in frames], [f.rgb() for f in expected])
        assert (windowed.frames, windowed.fps) == (100, 25)


def test_a_transport_stream_that_gains_sound_is_read_to_its_end():
    noise = np.random.default_rng(0).integers(0, 255, (8, 240, 320, 3), np.uint8)
    silent = Path(write_video("a.ts", [*noise] * 25, encoder={"preset": "ultrafast"}))
    later = Path(with_sound(write_video("b.mp4", noise), "b.ts"))
    Path("both.ts").write_bytes(silent.read_bytes() + later.read_bytes())
    assert silent.stat().st_size > 6e6 and decoded("both.ts")[1].frames == 208


@pytest.mark.parametrize(
    "tag", ["colormatrix=YCgCo", "colormatrix=bt2020c", "colormatrix=ICtCp", "transfer=log100"]
)
def test_any_colour_tag_decodes(tag):
    frames, _ = decoded(write_video("a.mp4", counting(3), encoder={"x264-params": tag}))
    assert list(map(number_of, frames)) == [0, 1, 2]


def test_a_title_that_is_not_utf8_is_no_fault():
    content = Path(write_video("a.avi", counting(3), codec="mpeg4")).read_bytes()
    Path("a.avi").write_bytes(content.replace(b"Lavf", b"caf\xe9"))
    assert decoded("a.avi")[1].frames == 3


def test_cover_art_is_not_the_video():
    with av.open("a.mkv", "w") as container:
        cover, video = (container.add_stream(codec, 25) for codec in ("mjpeg", "mpeg4"))
        still, moving = cover.codec_context, video.codec_context
        still.width, still.height, still.pix_fmt = 640, 480, "yuvj420p"
        moving.width, moving.height = 64, 48
        for stream, pictures in ((cover, [backdrop(0, 640, 480)]), (video, counting(9))):
            for pixels in [*map(av.VideoFrame.from_ndarray, pictures), None]:
                container.mux(stream.encode(pixels))
    assert decoded("a.mkv")[1].frames == 9


def test_the_last_frame_does_not_last_as_long_as_the_pause_before_it():
    _, info = decoded(write_video("a.mp4", counting(5), times_ms=[0, 40, 80, 120, 1960]))
    assert info.frame_times()[-1] == pytest.approx(2) and info.fps == pytest.approx(25)


def test_a_slow_steady_rate_has_no_pauses():
    frames, _ = decoded(write_video("a.mkv", counting(5), times_ms=[0, 3000, 6000, 9100, 12000]))
    assert not any(frame.follows_pause for frame in frames[2:])


def test_a_folder_is_read_in_natural_order_and_a_bad_frame_is_marked(write):
    write("f/notes.txt", "not a frame")
    write("f/._1.png", "left by a Mac")
    for index, pixels in enumerate(counting(12)):
        cv2.imwrite(f"f/{index + 1}.{'PNG' if index % 2 else 'png'}", pixels)
    frames, info = decoded("f", fps=10)
    assert list(map(number_of, frames)) == list(range(12)) and not info.damaged
    write("f/5.png", "broken")
    frames, info = decoded("f")
    assert list(map(number_of, frames))[3:6] == [3, 3, 5] and info.damaged


@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_turned_as_their_exif_says(orientation):
    from PIL import ImageOps

    pixels = np.zeros((40, 80, 3), np.uint8)
    pixels[:20, :20] = 255
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save("a.jpg", exif=exif, quality=95)
    shown = np.asarray(ImageOps.exif_transpose(Image.open("a.jpg")), int)
    assert np.abs(first_picture(Path("a.jpg")).rgb() - shown).mean() < 4


@pytest.mark.parametrize("mode", ["L", "CMYK"])
def test_grey_and_cmyk_pictures_come_out_as_rgb(mode):
    picture = Image.new("RGB", (32, 32), (200, 60, 30)).convert(mode)
    picture.save("a.jpg")
    expected = np.asarray(picture.convert("RGB"), int)
    assert np.abs(first_picture(Path("a.jpg")).rgb() - expected).max() < 8


@pytest.mark.parametrize(("name", "codec"), [CONTAINERS[0], CONTAINERS[2], CONTAINERS[5]])
def test_a_cut_off_file_gives_what_decodes_and_is_marked(name, codec):
    options = {"movflags": "faststart"} if name.endswith("mp4") else {}
    whole = Path(film(name, lambda f: [(RED, 3 * f, 90)], 100, pan=3, codec=codec, **options))
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    frames, info = decoded(name)
    assert info.damaged and 20 < len(frames) == info.frames < 80


def test_audio_alone_is_refused():
    with av.open("a.mp4", "w") as container:
        stream = container.add_stream("aac", 8000)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        sound.sample_rate = 8000
        container.mux([*stream.encode(sound), *stream.encode(None)])
    with pytest.raises(I2VError, match="no picture"):
        Video(Path("a.mp4"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile {url}\n"),
        ("b.mp4", "ffconcat version 1.0\nfile other.ts\n"),
    ],
)
def test_a_playlist_opens_neither_the_network_nor_another_file(write, name, text):
    write_video("other.ts", counting())
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        write(name, text.format(url=f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with pytest.raises(I2VError):
            Video(Path(name))
        with pytest.raises(BlockingIOError):
            server.accept()


def test_clearing_lifts_a_veil_and_leaves_a_clear_picture_alone():
    ramp = np.linspace(0, 255, 128).astype(np.uint8)[None, :, None].repeat(96, 0).repeat(3, 2)
    assert (Frame.of(ramp).cleared().rgb() == ramp).all()
    cleared = Frame.of(140 + ramp // 4).cleared().rgb()
    assert cleared.min() < 60 and abs(int(cleared.max()) - 203) < 10
    assert (np.diff(cleared[0, :, 0].astype(int)) >= 0).all()


@pytest.mark.parametrize(("name", "codec"), CONTAINERS)
@pytest.mark.parametrize("numbers", [[0], [1, 2, 14, 39], [26, 27, 33]])
def test_chosen_frames_are_the_same_without_the_others(name, codec, numbers):
    frames, info = decoded(write_video(name, counting(), codec=codec))
    chosen = list(Video(Path(name)).frames_at(info, numbers))
    assert [frame.index for frame in chosen] == numbers
    assert all((frame.rgb() == frames[frame.index].rgb()).all() for frame in chosen)


def test_pictures_that_nothing_needs_are_not_decoded():
    path = Path(write_video("a.mp4", counting(), encoder={"x264-params": "b-adapt=0:scenecut=0"}))
    assert len(list(PacketReader(path).pictures(stamps=()))) < 30
