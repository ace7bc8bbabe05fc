"""Action Genome: scene graphs of a few frames across each action of a Charades video."""

import csv
import io
import pickle
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NoReturn

from i2vcli.errors import I2VError, first_line
from i2vcli.files import read_text
from i2vcli.names import canonical
from i2vcli.rcb.mining.patterns import History, Span
from i2vcli.validation import Parsed, understood
from i2vcli.vocabulary import word_file

GRAPHS = "object_bbox_and_relationship.pkl"
_FILLERS = r"\b(someone is|something|somewhere|some|their|the|an?)\b"


class _PlainData(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only plain data is read")


def find_graphs(path: Path) -> Path | None:
    places = (path, path / GRAPHS, path / "annotations" / GRAPHS)
    return next((place for place in places if place.suffix == ".pkl" and place.is_file()), None)


def _charades(folder: Path) -> tuple[dict[str, list[tuple[str, float, float]]], dict[str, str]]:
    """Each video's actions as (class, start, end), and each class's wording."""
    classes = folder / "Charades_v1_classes.txt"
    tables = sorted(folder.glob("Charades_v1_t*.csv"))
    if not (tables and classes.is_file()):
        raise I2VError(
            f"{folder}: Action Genome names no actions itself. "
            "Copy Charades_v1_train.csv and Charades_v1_classes.txt here."
        )
    actions = {}
    for table in tables:
        with understood(table, "a Charades table"):
            for row in csv.DictReader(io.StringIO(read_text(table), newline=None)):
                listed = (action.split() for action in row["actions"].split(";") if action.strip())
                actions[row["id"]] = [
                    (code, float(start), float(end)) for code, start, end in listed
                ]
    lines = (line.split(maxsplit=1) for line in read_text(classes).splitlines())
    return actions, {words[0]: canonical(words[-1]) for words in lines if words}


def _predicate(wording: str, label: str) -> str | None:
    """`awakening in` for "someone is awakening in bed" and `bed`; None if it is about another."""
    named = re.search(rf"\b({'|'.join(map(re.escape, label.split('/')))})", wording)
    return canonical(re.sub(_FILLERS, "", wording[: named.start()])) or None if named else None


def _fps(folder: Path, video: str, last_frame: int, last_action_s: float) -> float:
    """Frames are numbered at each video's own rate, which only the video states."""
    if (file := folder.parent / "videos" / video).is_file():
        from i2vcli.video.decode import Video

        return Video(file).fps
    return max(last_frame, 1) / last_action_s


def read_action_genome(file: Path) -> Iterator[History]:
    try:
        with file.open("rb") as stream:
            frames: Parsed = _PlainData(stream).load()
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise I2VError(f"{file}: cannot be read: {first_line(error)}. Give {GRAPHS}.") from error
    actions, wordings = _charades(file.parent)
    facts = word_file("action-genome")
    contacts: dict[str, dict[str, dict[int, list[str]]]] = defaultdict(lambda: defaultdict(dict))
    with understood(file, f"Action Genome's {GRAPHS}"):
        for key, objects in frames.items():
            video, picture = key.split("/")
            for seen in objects:
                names = map(canonical, seen["contacting_relationship"] or ())
                if known := [facts.get(name, name) for name in names]:
                    contacts[video][canonical(seen["class"])][int(Path(picture).stem)] = known
    for video, by_label in contacts.items():
        if not (done := actions.get(Path(video).stem)):
            continue
        last_frame = max(max(by_frame) for by_frame in by_label.values())
        fps = _fps(file.parent, video, last_frame, max(0.1, *(end for _, _, end in done)))
        for label, by_frame in by_label.items():
            verbs = ((_predicate(wordings.get(code, ""), label), t0, t1) for code, t0, t1 in done)
            dynamic = [Span(start, end, verb) for verb, start, end in verbs if verb]
            yield History(list(_spans(by_frame, fps)), dynamic, max_gap_s=0)


def _spans(by_frame: dict[int, list[str]], fps: float) -> Iterator[Span]:
    """A sampled relation holds until the next sample."""
    numbers = sorted(by_frame)
    samples = list(zip(numbers, [*numbers[1:], numbers[-1] + 1], strict=True))
    for name in {name for names in by_frame.values() for name in names}:
        for holds, run in groupby(samples, key=lambda sample: name in by_frame[sample[0]]):
            if holds and (held := list(run)):
                yield Span(held[0][0] / fps, held[-1][1] / fps, name)
