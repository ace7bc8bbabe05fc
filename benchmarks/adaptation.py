"""The image → video task: people in Pascal VOC, then in one camera's unlabelled footage.

No row of the tables has any knowledge of COCO. `--parts student` is about the default teacher.
"""

import json
import math
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from common import HERE, parser, quiet, table, unpacked
from footage import fogged

import i2vcli
from i2v_plugins.adaptation.pseudo_labels import PseudoLabels
from i2v_plugins.detectors.faster_rcnn.card import WEIGHTS
from i2vcli.datasets.footage import Footage
from i2vcli.documents import read_yaml
from i2vcli.evaluation.detection_report import LEAST_SCORE, score_detector
from i2vcli.evaluation.detection_truth import Sampling, TruePicture, true_pictures
from i2vcli.pipeline.detectors import build_detector

CONFIGS = HERE.parent / "examples" / "configs" / "ablations"
NIGHT, DAY, FOG = "MOT16-11-night", "MOT16-11", "PETS09-S2L1-fog"
# Frames a second, the end of the frames to adapt on, and the first frame to score.
SEQUENCES = {NIGHT: (30, 500, 600), DAY: (30, 500, 600), FOG: (7, 400, 450)}
SEQUENCES["PETS09-S2L1"] = SEQUENCES[FOG]
SEQUENCES["TUD-Stadtmitte-fog"] = (25, 175, 0)  # Only to choose settings on.
# The rest is the laptop preset's. `plain` is how the papers train: whole pictures, only mirrored.
RECIPES = {"strong": {}, "plain": {"average": 0.0, "augment": "flip"}}
EVERY_RUN = {"classes": "person", "report_s": 0}
ROUNDS = 3  # Of labelling, in self-training.
CEILING = "true labels"


class Scale(NamedTuple):
    recipes: dict[str, dict[str, int]]  # A start has twice the batch, all of it from the source.
    start_steps: dict[str, int]
    cyclegan: dict[str, Any]


SCALES = {
    "cpu": Scale(
        {"strong": {"batch": 2, "steps": 300}, "plain": {"batch": 1, "steps": 200, "size": 256}},
        {"strong": 3600, "plain": 1800},
        {},
    ),
    "gpu": Scale(
        {"strong": {"batch": 6, "steps": 800}, "plain": {"batch": 4, "steps": 800}},
        {"strong": 3000, "plain": 3000},
        {"steps": 4000, "translator_options": {"width": 32, "blocks": 6, "crop": 192}},
    ),
}


class Row(NamedTuple):
    recipe: str
    config: str
    translator: str | None = None


ROWS = {
    "source only": Row("strong", "source-only"),
    "the default": Row("strong", "self-train"),
    "its gain alone": Row("strong", "brighten"),
    "its gain and camera look": Row("strong", "imitate"),
    "its self-training alone": Row("strong", "self-train-alone"),
    "with threshold labels": Row("strong", "self-train-threshold"),
    "strong STMP": Row("strong", "sw-faster-temporal", "cyclegan"),
    "strong hierarchical": Row("strong", "hierarchical"),
    CEILING: Row("strong", "self-train"),
    "plain source only": Row("plain", "source-only"),
    "plain default": Row("plain", "self-train"),
    "CycleGAN": Row("plain", "source-only", "cyclegan"),
    "SW-Faster": Row("plain", "sw-faster"),
    "SW + CycleGAN": Row("plain", "sw-faster", "cyclegan"),
    "SW + instances": Row("plain", "sw-faster-instances", "cyclegan"),
    "SW + spatial": Row("plain", "sw-faster-spatial", "cyclegan"),
    "STMP": Row("plain", "sw-faster-temporal", "cyclegan"),
    "STMP on camera": Row("plain", "sw-faster-temporal", "camera"),
    "DA-Faster": Row("plain", "da-faster"),
    "DA + CycleGAN": Row("plain", "da-faster", "cyclegan"),
    "DA + spatial": Row("plain", "da-faster-spatial", "cyclegan"),
    "DA + temporal": Row("plain", "da-faster-temporal", "cyclegan"),
    "hierarchical": Row("plain", "hierarchical"),
    "no image level": Row("plain", "hierarchical-no-image"),
    "no instance level": Row("plain", "hierarchical-no-instance"),
}


@dataclass
class Task:
    """Runs and scores are kept in `work`, so a table can be made in several sittings."""

    work: Path
    source: Path
    sequence: Path
    options: Any

    @property
    def footage(self) -> dict[str, Any]:
        fps, end, _ = SEQUENCES[self.sequence.name]
        video = self.sequence / f"{self.sequence.name}.mp4"
        return {"target": video, "end": round(end / fps, 1), "preset": "laptop"}

    def trained(self, name: str, config: Path | None = None, **settings: Any) -> Path:
        run = self.work / name
        if not (run / WEIGHTS).exists():
            started = time.process_time()
            i2vcli.adapt(run, config, **EVERY_RUN | self.footage | settings)
            (run / "cpu-seconds.txt").write_text(f"{time.process_time() - started:.0f}")
        return run

    def scoring_frames(self) -> list[TruePicture]:
        fps, end, first = SEQUENCES[self.sequence.name]
        span_s = (0, end / fps) if self.options.tuning else (first / fps, math.inf)
        return list(
            true_pictures(self.sequence / "gt.txt", None, Sampling(self.options.every, *span_s))
        )

    def precision(self, run: Path) -> float:
        frames = f"{self.options.every}{'-tuning' if self.options.tuning else ''}"
        if not (kept := run / f"on-{self.sequence.name}-{frames}.json").exists():
            options = {"runtime": "torch", "min_score": LEAST_SCORE}
            detector = build_detector(str(run), None, "auto", options=options)
            kept.write_text(json.dumps(score_detector(detector, self.scoring_frames(), {})))
        return json.loads(kept.read_text())["person"]["AP50 VOC"]

    def recipe(self, name: str) -> dict[str, Any]:
        steps = {"steps": self.options.steps} if self.options.steps else {}
        return RECIPES[name] | SCALES[self.options.scale].recipes[name] | steps

    def start(self, recipe: str) -> Path:
        settings = self.recipe(recipe) | {"base": "source-only", "backbone": self.options.backbone}
        settings |= {
            "batch": 2 * settings["batch"],
            "steps": SCALES[self.options.scale].start_steps[recipe],
        }
        return self.trained(f"{recipe}-start", source=self.source, **settings)

    def intermediate(self, translator: str) -> Path:
        folder = self.work / f"{self.sequence.name}-{translator}"
        if not (folder / "labels.json").exists():
            own = SCALES[self.options.scale].cyclegan if translator == "cyclegan" else {}
            i2vcli.translate(
                folder, source=self.source, translator=translator, **own, **self.footage
            )
        return folder

    def adapted(self, title: str, seed: int) -> float:
        recipe, config, translator = ROWS[title]
        settings = self.recipe(recipe) | {"init": str(self.start(recipe)), "teacher": "none"}
        labelled = {"intermediate": self.intermediate(translator)} if translator else {}
        settings |= {"seed": seed} | (labelled or {"source": self.source})
        steps = settings["steps"]
        file = CONFIGS / f"{config}.yaml"
        if config.startswith("self-train"):
            options = read_yaml(file).data.get("base_options", {})
            settings["base_options"] = options | {"round_steps": -(-steps // ROUNDS)}
        truthful = mock.patch("i2v_plugins.adaptation.methods.self_train.tracked", self._truth)
        with truthful if title == CEILING else nullcontext():
            name = f"{self.sequence.name}-{title}-{steps}-{seed}".replace(" ", "-")
            return self.precision(self.trained(name, file, **settings))

    def _truth(self, footage: Footage, *_: object, **__: object) -> PseudoLabels:
        """No pseudo-label can be better, so this shows what self-training could gain at most."""
        numbers, sampling = footage.numbers(0), Sampling(1, 0, self.footage["end"])
        rows = [
            (numbers[true.frame.index], -int(ignored), *box / np.tile(true.frame.size, 2))
            for true in true_pictures(self.sequence / "gt.txt", None, sampling)
            if true.frame.index in numbers
            for box, ignored in zip(true.boxes, true.ignored, strict=True)
        ]
        return PseudoLabels(classes=["person"], rows=rows)


def prepare(tasks: list[Task], pool: Executor, titles: list[str]) -> None:
    """What several rows share."""
    recipes, _, translators = map(set, zip(*(ROWS[title] for title in titles), strict=True))
    made = [pool.submit(tasks[0].start, recipe) for recipe in recipes]
    made += [
        pool.submit(task.intermediate, name) for task in tasks for name in translators - {None}
    ]
    for future in made:
        future.result()


def ablation(runs: dict[tuple[str, str], list[Future[float]]]) -> Iterator[list[Any]]:
    baselines = {}
    for (sequence, title), futures in runs.items():
        scores = [future.result() for future in futures]
        baseline = baselines.setdefault((sequence, ROWS[title].recipe), mean := np.mean(scores))
        each = ", ".join(f"{score:.1f}" for score in scores)
        yield [sequence, title, float(mean), each, f"{mean - baseline:+.1f}"]


def student(task: Task) -> Iterator[list[Any]]:
    pictures, sources = task.scoring_frames(), {"default": None}
    for seed in range(task.options.seeds):
        run = task.trained(f"{task.sequence.name}-student-{seed}", seed=seed)
        minutes = int((run / "cpu-seconds.txt").read_text()) / 60
        sources[f"student {seed}, {minutes:.0f} CPU min"] = str(run)
    for name, source in sources.items():
        detector = build_detector(source, None, "cpu", options={"min_score": LEAST_SCORE})
        started = time.process_time()
        score = score_detector(detector, pictures, {})["person"]["AP50 VOC"]
        cost_ms = round(1000 * (time.process_time() - started) / len(pictures))
        yield [task.sequence.name, name, score, cost_ms]


def parsed(arguments: list[str] | None = None) -> tuple[list[Task], Any]:
    options = parser(__doc__)
    options.add_argument("--sequences", nargs="+", choices=SEQUENCES, default=[NIGHT])
    options.add_argument("--parts", nargs="+", default=["ablation", "student"])
    options.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options.add_argument("--seeds", type=int, default=2)
    options.add_argument("--backbone", default="resnet18")
    options.add_argument("--scale", choices=SCALES, default="cpu")
    options.add_argument("--steps", type=int, help="of each row. Default: by the scale")
    options.add_argument("--every", type=int, default=4, help="score every Nth frame")
    options.add_argument("--tuning", action="store_true", help="score the frames adapted on")
    options.add_argument("--jobs", type=int, default=1, help="runs at a time")
    given = options.parse_args(arguments)
    source, videos = (
        unpacked(given.data / "images/voc2007-subset.tar", given.work),
        given.data / "videos",
    )
    folders = (
        fogged(videos / name.removesuffix("-fog"), given.work) if "-fog" in name else videos / name
        for name in given.sequences
    )
    work = given.work / f"adaptation-{given.scale}"
    return [Task(work, source, folder, given) for folder in folders], given


def main() -> None:
    quiet()
    tasks, arguments = parsed()
    if "ablation" in arguments.parts:
        with ProcessPoolExecutor(arguments.jobs, get_context("spawn"), quiet) as pool:
            prepare(tasks, pool, arguments.rows)
            runs = {
                (task.sequence.name, title): [
                    pool.submit(task.adapted, title, seed) for seed in range(arguments.seeds)
                ]
                for task in tasks
                for title in arguments.rows
            }
            table(("footage", "method", "AP", "each seed", "over source only"), ablation(runs))
    if "student" in arguments.parts:
        rows = (row for task in tasks for row in student(task))
        table(("footage", "detector", "AP", "CPU ms a frame"), rows)


if __name__ == "__main__":
    main()
