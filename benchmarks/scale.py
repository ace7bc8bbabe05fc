"""Large inputs: long graphs, crowds, many files and an hour of video. Run it on an idle machine."""

import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from common import HERE, I2V, parser, seconds, table, timed, unpacked
from footage import DOG, looped

import i2vcli
from i2v_plugins.hub import SIGLIP
from i2vcli.evaluation.relation_report import match_all
from i2vcli.evaluation.relations import summarise
from i2vcli.graph.embeddings import Embeddings
from i2vcli.graph.model import SceneGraph, Track, VideoInfo
from i2vcli.tracks.sources import read_all_tracks

sys.path.append(str(HERE.parent / "tests"))  # The plain protocol.
import protocol

Rows = Iterator[tuple[str, str]]
FPS = 25


def walkers(minutes: float, count: int, stay_s: float = 30, width: int = 1920) -> SceneGraph:
    random, frames, stay = np.random.default_rng(0), round(minutes * 60 * FPS), round(stay_s * FPS)
    tracks = []
    for id in range(count):
        start, first = int(random.integers(frames - stay + 1)), random.random(2) * (width, 900)
        feet = np.linspace(first, first + random.normal(0, (20, 5)) * stay_s, stay)
        boxes = (np.tile(feet, 2) + np.array([0, 0, 40, 100])).round(1)
        tracks.append(Track(id=id, label="person", frames=(start, start + stay), boxes=boxes))
    video = VideoInfo(width=width, height=1080, fps=FPS, frames=frames, analysed=(0, frames))
    return SceneGraph(video=video, objects=tracks)


def rules(data: Path, work: Path) -> Rows:
    pipeline = i2vcli.Pipeline()
    graphs = {
        "10 min, 200 tracks": walkers(10, 200),
        "100 min, 2,000 tracks": walkers(100, 2000),
        "a crowd of 100 at once, 10 s": walkers(1 / 6, 100, 10, 1600),
        "a crowd of 1,000 as dense": walkers(1 / 6, 1000, 10, 16000),
    }
    for name, graph in graphs.items():
        yield f"rules: {name}", f"{seconds(lambda graph=graph: pipeline.infer(tracks=graph)):.1f} s"


def queries(data: Path, work: Path) -> Rows:
    first = work / "many" / "0.graph.json"
    i2vcli.write_graph(i2vcli.infer(tracks=walkers(1, 20)), first)
    for number in range(1, 1000):
        shutil.copy(first, first.with_name(f"{number}.graph.json"))
    size = f"1,000 graphs of a minute, {first.stat().st_size >> 10} kB each"
    cost = timed([*I2V, "query", first.parent, "person pass person"])
    yield f"i2v query: {size}", f"{cost.seconds:.1f} s"
    yield "the same in Python", f"{seconds(lambda: i2vcli.query([first.parent], 'pass')):.1f} s"
    shutil.rmtree(first.parent)


def search(data: Path, work: Path) -> Rows:
    graph, random, views = walkers(1, 20), np.random.default_rng(0), 4500  # An hour's.
    seconds_s = np.arange(views)[:, None] * 0.8 + [0, 0.8]
    vectors = random.integers(-60, 60, (views, 768), np.int8)
    regions, ids = np.tile([0, 0, 0, 99, 99], (views, 1)), random.integers(20, size=views)
    graph.embeddings = Embeddings(SIGLIP, None, regions, vectors, seconds_s, ids, np.zeros(views))
    for number in range(100):
        i2vcli.write_graph(graph, work / "hours" / f"{number}.graph.json")
    command = [*I2V, "search", work / "hours", "someone in a red top carrying a bag"]
    yield "i2v search: 100 hours, warm", f"{min(timed(command).seconds for _ in range(2)):.1f} s"
    shutil.rmtree(work / "hours")


def page(data: Path, work: Path) -> Rows:
    from playwright.sync_api import sync_playwright

    graph, file = i2vcli.infer(tracks=walkers(10, 200), all_relations=True), work / "big.graph.json"
    graph.relations = graph.relations[:10_000]
    i2vcli.write_graph(graph, file)
    for command in (
        ["view", file],
        ["export", file, "--format", "csv"],
        ["export", file, "--format", "coco"],
    ):
        cost = timed([*I2V, *command, "-o", work / f"big.{'html' if 'view' in command else 'out'}"])
        name = " ".join(word for word in command if isinstance(word, str))
        yield f"i2v {name}: 10 min, {len(graph.relations):,} relations", f"{cost.seconds:.1f} s"
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        yield (
            "opening that page",
            f"{seconds(lambda: tab.goto((work / 'big.html').resolve().as_uri())):.1f} s",
        )
        frames = """async () => {
            seek(300); setPlaying(true);
            for (let n = 0; n < 120; n++) await new Promise(requestAnimationFrame);
        }"""
        yield (
            "playing it, without a GPU",
            f"{120 / seconds(lambda: tab.evaluate(frames)):.0f} frames a second",
        )


def evaluation(data: Path, work: Path) -> Rows:
    folder = unpacked(data / "relations/vidvrd.tar.xz", work)
    truth = dict(list(read_all_tracks(folder / "test").items())[::10])
    pipeline = i2vcli.Pipeline(format="vidvrd")
    graphs = {name: pipeline.infer(tracks=graph) for name, graph in truth.items()}
    ours = seconds(lambda: summarise(match_all(graphs, truth)[0]))
    files = (json.loads(pipeline.exporter.export(some, work)) for some in (graphs, truth))
    guessed, true = (file["results"] for file in files)
    plain = seconds(lambda: protocol.scores(guessed, true))
    yield (
        f"evaluation of {len(truth)} videos",
        f"{ours:.2f} s; a plain loop takes {plain / ours:.0f}× that",
    )


def day(data: Path, work: Path) -> Rows:
    from playwright.sync_api import sync_playwright

    tracks, file, rules = (work / f"day{end}" for end in (".json", ".graph.json", ".yaml"))
    rules.write_text(
        "zones: {gate: [[0.5, 0], [0.5, 1]], yard: [[0.1, 0.2], [0.4, 0.2], [0.3, 0.9]]}"
    )
    if not tracks.exists():  # In a process of its own, for the sake of the peaks below.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(_write_day, tracks).result()
    for command in (
        ["infer", "--tracks", tracks, "--rules", rules, "--force", "-o", file],
        ["view", file, "--force", "-o", work / "day.html"],
        ["export", file, "--format", "sqlite", "--force", "-o", work / "day.sqlite"],
        ["count", file, "--per", "15m"],
    ):
        cost = timed([*I2V, *command])
        name = f"{command[0]}: a day, {file.stat().st_size / 1e6:.0f} MB"
        yield name, f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        html = (work / "day.html").resolve()
        opening_s = seconds(lambda: tab.goto(html.as_uri()))
        yield f"opening its page, {html.stat().st_size / 1e6:.0f} MB", f"{opening_s:.1f} s"


def _write_day(file: Path) -> None:
    i2vcli.write_graph(walkers(24 * 60, 12_000), file)


def hour(data: Path, work: Path, flags: Sequence[object] = ()) -> Rows:
    video = looped(data / DOG, work / "hour.mp4", 3600)
    for end in ("6min", "1h", "6min"):  # Before and after, as a shared machine's speed drifts.
        cost = timed([*I2V, "infer", video, "--end", end, "-o", "-", *flags])
        yield f"infer: {end} of 720p", f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"


def main() -> None:
    # Memory comes first: a child's peak is never reported as less than this process's size.
    parts = {part.__name__: part for part in (day, hour, rules, queries, search, page, evaluation)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options.add_argument("--config", type=Path, help="of infer, for the hour")
    arguments = options.parse_args()
    parts["hour"] = partial(hour, flags=["--config", arguments.config] if arguments.config else [])
    rows = (row for name in arguments.only for row in parts[name](arguments.data, arguments.work))
    table(("job", "cost"), rows)


if __name__ == "__main__":
    main()
