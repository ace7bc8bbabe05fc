"""`count` against true tracks, and `watch` on streams that are served in real time on loopback."""

import json
import shutil
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import av
import numpy as np
from agreement import kept
from common import I2V, parser, quiet, table
from footage import DOG, PETS, looped
from students import student_of
from zones import AREAS, GATES

import i2vcli
from i2vcli.video.decode import Video

Rows = Iterator[tuple[str, str]]
BEFORE_CROSSING_S = 0.15  # A `cross` starts this long before the feet are on the line.


def zones(work: Path) -> Path:
    lines = {name: [[x, 0], [x, 1]] for name, x in GATES.items()}
    (file := work / "watched.yaml").write_text(json.dumps({"zones": AREAS | lines}))
    return file


def of_video(options: Any) -> Path:
    if not (file := options.work / "pets.graph.json").exists():
        i2vcli.write_graph(i2vcli.infer(options.data / PETS, rules=zones(options.work)), file)
    return file


def counts(options: Any) -> Rows:
    truth = i2vcli.infer(
        tracks=(options.data / PETS).with_name("gt.txt"), rules=zones(options.work)
    )
    i2vcli.write_graph(truth, true_file := options.work / "true.graph.json")
    totals = [Counter(), Counter()]
    for total, file in zip(totals, (true_file, of_video(options)), strict=True):
        for row in (row for row in i2vcli.count([file]) if row.label == "person"):
            own = (
                {"entries": row.entries, "dwell, s": sum(row.dwell_s)}
                if row.dwell_s
                else row.crossings
            )
            total.update({f"{row.zone}: {key}": value for key, value in own.items()})
    for key, true in totals[0].items():
        yield (
            key,
            f"{totals[1][key]:.0f} of {true:.0f} ({100 * (totals[1][key] / true - 1):+.0f} %)",
        )


@contextmanager
def served(clip: Path) -> Iterator[tuple[str, list[float], threading.Event]]:
    """The address, when each stream began, and whether the first has ended."""
    began, ended = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if ended.is_set():
                return self.send_error(404)
            self.send_response(200)
            self.end_headers()
            began.append(started := time.monotonic())
            quick = {"flush_packets": "1"}
            with (
                suppress(OSError),
                av.open(str(clip)) as source,
                av.open(self.wfile, "w", "mpegts", quick) as output,
            ):
                stream = output.add_stream_from_template(source.streams.video[0])
                for packet in (packet for packet in source.demux(video=0) if packet.size):
                    time.sleep(max(started + packet.dts * packet.time_base - time.monotonic(), 0))
                    packet.stream = stream
                    output.mux(packet)
            ended.set()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", began, ended
        server.shutdown()


def watched(
    clip: Path, streams: int, work: Path, *flags: object
) -> tuple[list[tuple[float, Any]], list[Any]]:
    """Each event with the second of the stream at which it came, and the stored graphs."""
    shutil.rmtree(folder := work / "watched", ignore_errors=True)
    with served(clip) as (address, began, ended):
        command = [*I2V, "watch", *(f"{address}/{n}" for n in range(streams)), *flags]
        process = subprocess.Popen(
            [*command, "--rules", zones(work), "-o", folder], stdout=subprocess.PIPE
        )
        threading.Thread(target=lambda: (ended.wait(), time.sleep(5), process.terminate())).start()
        events = [(time.monotonic() - began[0], json.loads(line)) for line in process.stdout]
    return events, list(map(i2vcli.read_graph, folder.glob("*.graph.json")))


def agreement(options: Any) -> Rows:
    whole = i2vcli.read_graph(of_video(options))
    events, (stored,) = watched(options.data / PETS, 1, options.work)
    for name, one, other in (("infer", whole, stored), ("watch", stored, whole)):
        yield f"of {name}'s relations, the other has", f"{kept(one, other)} of {len(one.relations)}"
    starts = [(at_s, one["relation"]) for at_s, one in events if one["event"] == "start"]
    delays_s = [
        at_s - r["seconds"][0] - BEFORE_CROSSING_S for at_s, r in starts if r.get("zone") in GATES
    ]
    crossings = sum(relation.zone in GATES for relation in stored.relations)
    yield (
        "events told; of them line crossings, and in the stored graph",
        f"{len(starts)}; {len(delays_s)}, {crossings}",
    )
    yield (
        "delay of a crossing: median, and 90 %",
        "{:.1f} s, {:.1f} s".format(*np.percentile(delays_s, [50, 90])),
    )


def streams(options: Any) -> Rows:
    clip = looped(options.data / DOG, options.work / "looped.mp4", 90)
    flags = ["--student", student_of(options.data, DOG, options.work)] if options.student else []
    for count in options.streams:
        graphs = watched(clip, count, options.work, *flags)[1]
        dropped, frames = (sum(getattr(g.video, k) for g in graphs) for k in ("dropped", "frames"))
        yield f"{len(graphs)} streams of 720p", f"{dropped} of {frames + dropped} frames dropped"


def memory(options: Any) -> Rows:
    """Through Python, as fast as it goes. The first figure is taken after one graph."""
    shutil.rmtree(folder := options.work / "watched-long", ignore_errors=True)
    watcher, due_s = i2vcli.Watcher(None, folder, graph_s=options.graph_s), options.graph_s
    clip = looped(options.data / DOG, options.work / "long.mp4", 60 * options.minutes)
    pages = []
    for frame in Video(clip).frames():
        watcher.push(frame)
        pages.append(int(Path("/proc/self/statm").read_text().split()[1]))
        if frame.seconds >= due_s:
            yield f"peak memory up to {due_s / 60:.0f} min", f"{max(pages) * 4096 / 1e6:.0f} MB"
            pages, due_s = [], due_s + options.graph_s


def main() -> None:
    parts = {part.__name__: part for part in (counts, agreement, streams, memory)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options.add_argument("--streams", type=int, nargs="+", default=[2])
    options.add_argument("--student", action="store_true", help="for the streams")
    options.add_argument("--minutes", type=float, default=120, help="of the test of memory")
    options.add_argument("--graph-s", type=float, default=600)
    arguments = options.parse_args()
    quiet()
    table(("measure", "result"), (row for name in arguments.only for row in parts[name](arguments)))


if __name__ == "__main__":
    main()
