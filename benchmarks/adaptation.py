"""The image → video task: people in Pascal VOC, then in one camera's unlabelled footage."""

import json
import math
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from common import HERE, parser, quiet, table, unpacked

import i2vcli
from i2v_plugins.adaptation.pseudo_labels import PseudoLabels
from i2v_plugins.detectors.faster_rcnn.card import WEIGHTS
from i2vcli.datasets.footage import Footage
from i2vcli.documents import read_yaml
from i2vcli.evaluation.detection_report import LEAST_SCORE, score_detector
from i2vcli.evaluation.detection_truth import Sampling, TruePicture, true_pictures
from i2vcli.pipeline.detectors import build_detector

CONFIGS = HERE.parent / "examples" / "configs" / "ablations"
# Frames a second, the end of the frames to adapt on, and the first frame to score.
SEQUENCES = {"PETS09-S2L1": (7, 400, 450), "MOT16-11": (30, 500, 600)}
TRAINING = {"batch": 8, "average": 0.998}  # The rest is the laptop preset's. Every row has it.
EVERY_RUN = {"classes": "person", "report_s": 0}
ROUNDS = 2  # Of labelling, in self-training.
CEILING = "true labels"
# A config, and whether its source is the intermediate domain.
ROWS = {
    "source only": ("source-only", False),
    "self-train": ("self-train", False),
    "self-train, threshold labels": ("self-train-threshold", False),
    "SW-Faster": ("sw-faster", False),
    "+ intermediate": ("sw-faster", True),
    "+ instance discriminator": ("sw-faster-instances", True),
    "+ spatial": ("sw-faster-spatial", True),
    "+ temporal (STMP)": ("sw-faster-temporal", True),
    "hierarchical": ("hierarchical", False),
    "DA-Faster": ("da-faster", False),
    CEILING: ("self-train", False),
}


@dataclass
class Task:
    """Runs and scores are kept in `work`, so a table can be made in several sittings."""

    work: Path
    source: Path
    sequence: Path
    every: int

    @property
    def footage(self) -> dict[str, Any]:
        fps, end, _ = SEQUENCES[self.sequence.name]
        video = self.sequence / f"{self.sequence.name}.mp4"
        return {"target": video, "end": round(end / fps, 1), "preset": "laptop"}

    def trained(self, name: str, config: Path | None = None, **settings: Any) -> Path:
        run = self.work / name
        if not (run / WEIGHTS).exists():
            started = time.process_time()
            i2vcli.adapt(run, config, **EVERY_RUN, **self.footage, **settings)
            (run / "cpu-seconds.txt").write_text(f"{time.process_time() - started:.0f}")
        return run

    def scoring_frames(self) -> list[TruePicture]:
        fps, _, first = SEQUENCES[self.sequence.name]
        sampling = Sampling(self.every, first / fps, math.inf)
        return list(true_pictures(self.sequence / "gt.txt", None, sampling))

    def precision(self, run: Path, *, on_voc: bool = False) -> float:
        truth = "voc" if on_voc else f"{self.sequence.name}-{self.every}"
        if not (kept := self.work / "scores" / f"{run.name}-on-{truth}.json").exists():
            options = {"runtime": "torch", "min_score": LEAST_SCORE}
            detector = build_detector(str(run), None, "auto", options=options)
            everything = Sampling(1, 0, math.inf)
            pictures = (
                true_pictures(self.source, None, everything) if on_voc else self.scoring_frames()
            )
            kept.parent.mkdir(exist_ok=True)
            kept.write_text(json.dumps(score_detector(detector, pictures, {})["person"]))
        return json.loads(kept.read_text())["AP50 VOC"]

    def start(self, steps: int) -> tuple[str, float, float]:
        """One run is trained on, and its weights are kept at each of these lengths."""
        if not (run := self.work / f"start-{steps}").exists():
            settings = {"base": "source-only", "source": self.source, "steps": steps, **TRAINING}
            i2vcli.adapt(self.work / "start", **EVERY_RUN, **self.footage, **settings)
            run.mkdir()
            shutil.copy(self.work / "start" / WEIGHTS, run)
        return f"{steps:,}", self.precision(run, on_voc=True), self.precision(run)

    def intermediate(self) -> Path:
        folder = self.work / f"{self.sequence.name}-intermediate"
        if not (folder / "labels.json").exists():
            i2vcli.translate(folder, source=self.source, translator="colour", **self.footage)
        return folder

    def adapted(self, title: str, start: Path, steps: int, seed: int) -> float:
        config, translated = ROWS[title]
        source = {"intermediate": self.intermediate()} if translated else {"source": self.source}
        kind = (
            "true-labels"
            if title == CEILING
            else (f"{config}-intermediate" if translated else config)
        )
        name = f"{self.sequence.name}-{start.name}-{kind}-{steps}-{seed}"
        settings = {"init": str(start), "steps": steps, "seed": seed, **source, **TRAINING}
        file = CONFIGS / f"{config}.yaml"
        if config.startswith("self-train"):
            options = read_yaml(file).data.get("base_options", {})
            settings["base_options"] = options | {"round_steps": max(steps // ROUNDS, 1)}
        truthful = mock.patch(
            "i2v_plugins.adaptation.methods.self_train.tracked", self._true_labels
        )
        with truthful if title == CEILING else nullcontext():
            return self.precision(self.trained(name, file, **settings))

    def _true_labels(self, footage: Footage, *_: object) -> PseudoLabels:
        """No pseudo-label can be better, so this shows what self-training could gain at most."""
        numbers, sampling = footage.numbers(0), Sampling(1, 0, self.footage["end"])
        rows = [
            (numbers[true.frame.index], -int(ignored), *box / np.tile(true.frame.size, 2))
            for true in true_pictures(self.sequence / "gt.txt", None, sampling)
            if true.frame.index in numbers
            for box, ignored in zip(true.boxes, true.ignored, strict=True)
        ]
        return PseudoLabels(classes=["person"], rows=rows)


def ablation(task: Task, pool: Executor, arguments: Any) -> Iterator[list[Any]]:
    start, baseline = task.work / f"start-{arguments.start_steps[-1]}", None
    if any(ROWS[title][1] for title in arguments.rows):
        task.intermediate()
    runs = {
        title: [
            pool.submit(task.adapted, title, start, arguments.steps, seed)
            for seed in range(arguments.seeds)
        ]
        for title in arguments.rows
    }
    for title, futures in runs.items():
        scores = [future.result() for future in futures]
        baseline = baseline or np.mean(scores)
        each = ", ".join(f"{score:.1f}" for score in scores)
        yield [title, float(np.mean(scores)), each, f"{np.mean(scores) - baseline:+.1f}"]


def student(task: Task, steps: int) -> Iterator[list[Any]]:
    run, pictures = (
        task.trained(f"{task.sequence.name}-student", steps=steps),
        task.scoring_frames(),
    )
    minutes = int((run / "cpu-seconds.txt").read_text()) / 60
    for name, source in {
        "teacher": None,
        f"student, after {minutes:.0f} CPU min": str(run),
    }.items():
        detector = build_detector(source, None, "cpu", options={"min_score": LEAST_SCORE})
        started = time.process_time()
        score = score_detector(detector, pictures, {})["person"]["AP50 VOC"]
        yield [name, score, round(1000 * (time.process_time() - started) / len(pictures))]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sequence", choices=SEQUENCES, default="MOT16-11")
    options.add_argument("--parts", nargs="+", default=["start", "ablation", "student"])
    options.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options.add_argument("--seeds", type=int, default=2)
    options.add_argument(
        "--start-steps",
        nargs="+",
        type=int,
        default=[2000, 4000, 8000],
        help="the last is adapted",
    )
    options.add_argument("--steps", type=int, default=300)
    options.add_argument("--student-steps", type=int, default=1500)
    options.add_argument("--every", type=int, default=4, help="score every Nth frame")
    options.add_argument("--jobs", type=int, default=1, help="runs at a time")
    arguments = options.parse_args()
    quiet()
    source = unpacked(arguments.data / "images/voc2007-subset.tar", arguments.work)
    sequence = arguments.data / "videos" / arguments.sequence
    task = Task(arguments.work / "adaptation", source, sequence, arguments.every)
    if "start" in arguments.parts:
        table(("steps on VOC", "VOC val AP", "target AP"), map(task.start, arguments.start_steps))
    if "ablation" in arguments.parts:
        with ProcessPoolExecutor(arguments.jobs, get_context("spawn"), quiet) as pool:
            header = ("method", "target AP", "each seed", "against the first row")
            table(header, ablation(task, pool, arguments))
    if "student" in arguments.parts:
        table(("detector", "target AP", "CPU ms a frame"), student(task, arguments.student_steps))


if __name__ == "__main__":
    main()
