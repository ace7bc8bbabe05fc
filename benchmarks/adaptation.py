"""The image → video task: people in Pascal VOC, then in one camera's unlabelled footage."""

import json
import logging
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import HERE, parser, table, unpacked

import i2vcli
from i2vcli.evaluation.detection_report import LEAST_SCORE, score_detector
from i2vcli.evaluation.detection_truth import Sampling, true_pictures
from i2vcli.pipeline.detectors import build_detector

CONFIGS = HERE.parent / "examples" / "configs" / "ablations"
# Frames a second, the end of the frames to adapt on, and the first frame to score.
SEQUENCES = {"PETS09-S2L1": (7, 400, 450), "MOT16-11": (30, 500, 600)}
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
}


@dataclass
class Task:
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
        """A finished run is kept, so the table can be made in several sittings."""
        run = self.work / name
        if not (run / "detector.safetensors").exists():
            started = time.process_time()
            i2vcli.adapt(run, config, classes="person", report_s=0, **self.footage, **settings)
            (run / "cpu-seconds.txt").write_text(f"{time.process_time() - started:.0f}")
        return run

    def precision(
        self, run: Path | None, on_voc: bool = False, runtime: str = "torch"
    ) -> list[float]:
        """AP@0.5, and CPU seconds for each picture."""
        truth = self.source if on_voc else self.sequence / "gt.txt"
        name = f"{run.name if run else 'default'}-{truth.parent.name}-{self.every}-{runtime}"
        if not (kept := self.work / "scores" / f"{name}.json").exists():
            options = {"runtime": runtime, "min_score": LEAST_SCORE}
            detector = build_detector(run and str(run), None, "auto", options=options)
            fps, _, first = SEQUENCES[self.sequence.name]
            sampling = Sampling(2 if on_voc else self.every, first / fps, math.inf)
            pictures = list(true_pictures(truth, None, sampling))
            started = time.process_time()
            score = score_detector(detector, pictures, {})["person"]["AP50 VOC"]
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps([score, (time.process_time() - started) / len(pictures)]))
        return json.loads(kept.read_text())


def ablation(
    task: Task, start: Path, rows: list[str], seeds: int, steps: int
) -> Iterator[list[Any]]:
    prefix, baseline = task.sequence.name, None
    for title in rows:
        config, translated = ROWS[title]
        source: dict[str, Any] = {"source": task.source}
        if translated:
            source = {"intermediate": task.work / f"{prefix}-intermediate"}
            if not (source["intermediate"] / "labels.json").exists():
                i2vcli.translate(
                    source["intermediate"], source=task.source, translator="colour", **task.footage
                )
        scores = []
        for seed in range(seeds):
            name = f"{prefix}-{config}{'-inter' * translated}-{steps}-{seed}"
            settings = {"init": str(start), "steps": steps, "seed": seed, "crop": 192, **source}
            scores.append(
                task.precision(task.trained(name, CONFIGS / f"{config}.yaml", **settings))[0]
            )
        baseline = baseline or np.mean(scores)
        each = ", ".join(f"{score:.1f}" for score in scores)
        yield [title, float(np.mean(scores)), each, f"{np.mean(scores) - baseline:+.1f}"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sequence", choices=SEQUENCES, default="PETS09-S2L1")
    options.add_argument("--parts", nargs="+", default=["start", "ablation", "student"])
    options.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options.add_argument("--seeds", type=int, default=2)
    options.add_argument("--start-steps", type=int, default=2600)
    options.add_argument("--steps", type=int, default=80)
    options.add_argument("--student-steps", type=int, default=600)
    options.add_argument("--every", type=int, default=10, help="score every Nth frame")
    arguments = options.parse_args()
    logging.getLogger("i2v").setLevel(logging.ERROR)
    source = unpacked(arguments.data / "images/voc2007-subset.tar", arguments.work)
    sequence = arguments.data / "videos" / arguments.sequence
    task = Task(arguments.work / "adaptation", source, sequence, arguments.every)
    if {"start", "ablation"} & set(arguments.parts):
        start = task.trained(
            "start", base="source-only", source=source, steps=arguments.start_steps
        )
    if "start" in arguments.parts:
        scores = (task.precision(start, on_voc=True)[0], task.precision(start)[0])
        table(("detector", "VOC val AP", "target AP"), [("source-trained start", *scores)])
    if "ablation" in arguments.parts:
        rows = ablation(task, start, arguments.rows, arguments.seeds, arguments.steps)
        table(("method", "target AP", "each seed", "against the first row"), rows)
    if "student" in arguments.parts:
        student = task.trained(f"{sequence.name}-student", steps=arguments.student_steps)
        minutes = int((student / "cpu-seconds.txt").read_text()) / 60
        scored = {
            "teacher (the default detector)": None,
            f"student, {minutes:.0f} CPU min": student,
        }
        figures = ((name, *task.precision(run, runtime="auto")) for name, run in scored.items())
        header = ("detector", "target AP", "CPU ms a frame")
        table(header, ((name, score, round(1000 * s)) for name, score, s in figures))


if __name__ == "__main__":
    main()
