"""The command, against servers that these tests start on loopback."""

import base64
import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import pytest
from scenes import RED, film

import i2vcli
from i2vcli.live import outbox, reader
from i2vcli.live.address import Address

SECRET = "s3cr@t/pw"
MEDIAMTX = shutil.which("mediamtx")
# The command, with the detector of coloured blocks.
COMMAND = """
import sys
from importlib.metadata import EntryPoint
from i2vcli import registry
from i2vcli.cli.main import main
from i2vcli.live import watcher
watcher.SAVE_EVERY_S = 1
registry.installed("detectors")["blocks"] = EntryPoint("blocks", "scenes:BlockDetector", "")
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def clip(blocks, write):
    write("r.yaml", "zones: {gate: [[0.5, 0], [0.5, 1]]}")
    return Path(film("a.ts", lambda f: [(RED, 100 + 6 * f, 90)], 30, fps=10, encoder={"bf": "0"}))


@pytest.fixture
def server(clip):
    """It notes every request. /busy fails once, and /moved and /list.m3u8 point to /other.ts."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self, status, body=b"", **headers):
            self.send_response(status)
            for key, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(key, value)
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            requests.append(self.path)
            login = base64.b64encode(f"me:{SECRET}".encode()).decode()
            if self.path == "/moved":
                self.answer(302, Location=f"{address}/other.ts")
            elif self.path == "/list.m3u8":
                self.answer(
                    200,
                    f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{address}/other.ts\n".encode(),
                )
            elif self.headers["Authorization"] != f"Basic {login}":
                self.answer(401, **{"WWW-Authenticate": 'Basic realm="camera"'})
            else:
                self.answer(200, clip.read_bytes())

        def do_POST(self):
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_ready = "busy" in requests
            requests.append(event if is_ready else "busy")  # The answer lets the command end.
            self.answer(204 if is_ready else 503)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        address = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.05,), daemon=True).start()
        yield address, requests
        running.shutdown()


def started(*arguments, **streams):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    command = [sys.executable, "-c", COMMAND, "watch", *arguments, "--rules", "r.yaml"]
    return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE, **streams)


def crossings(lines):
    events = map(json.loads, lines)
    return (
        one for one in events if (one["event"], one["relation"]["predicate"]) == ("start", "cross")
    )


def test_stdin_gives_json_lines_and_a_graph_and_no_video(clip):
    with clip.open("rb") as stream, started("-", stdin=stream) as process:
        assert len(list(crossings(process.stdout))) == 1
    assert process.returncode == 0 and [file.suffix for file in Path("graphs").iterdir()] == [
        ".json"
    ]


def test_two_sources_share_a_model_events_are_posted_again_and_no_password_shows(i2v, server, clip):
    address, requests = server
    with_login = address.replace("//", f"//me:{SECRET}@")
    result = i2v(
        "watch", f"{with_login}/a?key=hush", clip, "--rules", "r.yaml", "--post", with_login
    )
    assert (
        result.code == 0 and len({one["source"] for one in crossings(result.out.splitlines())}) == 2
    )
    posted = [json.dumps(one) for one in requests if isinstance(one, dict)]
    assert sorted(posted) == sorted(result.out.splitlines())
    stored = [file.name + file.read_text() for file in Path("graphs").iterdir()]
    assert not [
        text for text in (result.out, result.err, *stored) if "s3cr" in text or "hush" in text
    ]


@pytest.mark.parametrize("path", ["/moved", "/list.m3u8", "/locked"])
def test_only_the_typed_address_is_opened(i2v, server, monkeypatch, path):
    monkeypatch.setattr(reader, "PATIENCE_S", 0)
    address, requests = server
    result = i2v("watch", address.replace("//", "//me:wrong@") + path)
    assert result.code == 1 and set(requests) == {path} and "wrong" not in result.err
    assert result.err.splitlines()[-1].startswith(f"error: {address}: gave no picture")


def test_a_playlist_in_a_file_reaches_no_address(i2v, server, write):
    address, requests = server
    playlist = write(
        "a.m3u8", f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{address}/other.ts\n"
    )
    assert i2v("watch", playlist).code == 1 and not requests


@pytest.mark.parametrize("typed", ["ftp://me:hush@host/a", "rtsp://me:hush@/a", "me:hush@host/a"])
@pytest.mark.parametrize("command", ["watch", "view"])
def test_a_wrong_address_is_refused_without_its_password(i2v, command, typed):
    result = i2v(command, typed)
    assert result.code and "hush" not in result.err and result.err.count("\n") == 1


def test_an_at_sign_in_a_path_is_no_login():
    assert str(Address("rtsp://camera:554/user@1", ("rtsp",))) == "rtsp://camera:554"


def test_a_stalled_receiver_holds_nothing_up_and_the_queue_is_bounded(monkeypatch, caplog):
    monkeypatch.setattr(outbox, "MOST_WAITING", 5)
    monkeypatch.setattr(logging.getLogger("i2v"), "propagate", True)
    released, sent = threading.Event(), []
    box = outbox.Outbox("receiver", lambda line: released.wait() and sent.append(line))
    for number in range(100):
        box.put(str(number))
    released.set()
    box.close()
    assert (
        sent[-5:] == ["95", "96", "97", "98", "99"] and len(sent) <= 6 and "not sent" in caplog.text
    )


def test_frames_are_dropped_and_counted_when_nobody_takes_them(clip, monkeypatch):
    monkeypatch.setattr(reader, "QUEUED_FRAMES", 10)
    source, stop = reader.Source(str(clip)), threading.Event()
    source.is_live = True
    behind = reader.Reader(source, time.monotonic(), stop, patient=True)
    behind._read()
    assert (behind.frames.qsize(), behind.dropped) == (10, 20)


class Camera:
    """MediaMTX on loopback with RTSP alone, and a thread that feeds it a clip, round and round."""

    def __init__(self, clip):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.host, self.clip = f"127.0.0.1:{probe.getsockname()[1]}", clip.resolve()
        actions = [{"action": "publish"}, {"action": "read"}]
        settings = dict.fromkeys(
            ("rtmp", "hls", "webrtc", "srt", "api", "metrics", "pprof", "playback"), False
        )
        settings |= {"rtspAddress": self.host, "rtspTransports": ["tcp"], "paths": {"yard": {}}}
        settings |= {
            "authInternalUsers": [{"user": "me", "pass": "s3cr@t", "permissions": actions}]
        }
        Path("server.yml").write_text(json.dumps(settings | {"logLevel": "error"}))

    def start(self):
        self.process = subprocess.Popen([MEDIAMTX, "server.yml"])
        threading.Thread(target=self._feed, args=(self.process,), daemon=True).start()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _feed(self, process):
        address, options = f"rtsp://me:s3cr%40t@{self.host}/yard", {"rtsp_transport": "tcp"}
        while process.poll() is None:
            time.sleep(0.2)
            with suppress(av.FFmpegError), av.open(address, "w", "rtsp", options) as output:
                stream = output.add_stream("libx264", 10, {"tune": "zerolatency", "g": "5"})
                stream.codec_context.width, stream.codec_context.height, number = 400, 240, 0
                while process.poll() is None:
                    with av.open(str(self.clip)) as source:
                        for frame in source.decode(video=0):
                            own = av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24"))
                            own.pts = number = number + 1
                            output.mux(stream.encode(own))
                            time.sleep(0.1)


@pytest.mark.skipif(not MEDIAMTX, reason="needs MediaMTX on the PATH")
def test_it_carries_on_after_the_server_is_killed_and_after_it_is_killed_itself(clip):
    camera, ids = Camera(clip), []
    camera.start()
    address = f"rtsp://me:s3cr@t@{camera.host}/yard"
    try:
        for ending in (signal.SIGKILL, signal.SIGTERM):
            with started(address, stderr=subprocess.PIPE) as process:
                (guard := threading.Timer(90, process.kill)).start()
                events = crossings(process.stdout)
                ids.append(next(events)["subject"]["id"])
                if ending == signal.SIGKILL:
                    camera.kill()
                    camera.start()
                    while not any(
                        i2vcli.read_graph(f).video.gaps for f in Path("graphs").glob("[!.]*")
                    ):
                        next(events)
                guard.cancel()
                process.send_signal(ending)
                assert "s3cr" not in process.communicate()[1]
    finally:
        camera.kill()
    before, after = map(i2vcli.read_graph, sorted(Path("graphs").glob("*.graph.json")))
    assert process.returncode == 0 and ids[1] > max(before.labels_by_id())
    assert before.find("cross gate") and after.find("cross gate") and after.video.gaps
