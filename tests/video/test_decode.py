import socket
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from scenes import RED, film, write_video

from i2vcli.errors import I2VError
from i2vcli.video.decode import Video, first_picture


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
