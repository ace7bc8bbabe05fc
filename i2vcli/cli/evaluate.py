"""`i2v evaluate`."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from i2vcli.cli.options import Device, End, JsonFlag, LabelMap, Start, option
from i2vcli.cli.output import say, show_json, show_table
from i2vcli.errors import UsageError


class Task(StrEnum):
    relations = "relations"
    tracking = "tracking"
    detection = "detection"


def evaluate(
    predictions: Annotated[
        Path, Argument(help="Graphs, VidVRD predictions or MOT files; or a detector, or `default`.")
    ],
    truth: Annotated[Path, Argument(help="Annotations of videos or pictures, or graphs.")],
    task: Annotated[Task, Option(case_sensitive=False, help="What to score.")] = Task.relations,
    train: Annotated[
        Path | None, option("PATH", "Relations: training annotations, for the zero-shot split.")
    ] = None,
    pictures: Annotated[
        Path | None, option("PATH", "Detection: the pictures or videos, if not beside the truth.")
    ] = None,
    classes: Annotated[str | None, option("A,B", "Detection: words to look for.")] = None,
    label_map: LabelMap = None,
    every: Annotated[int | None, option("N", "Detection: score every Nth picture.")] = None,
    start: Start = None,
    end: End = None,
    device: Device = None,
    as_json: JsonFlag = False,
) -> None:
    """Score relations, tracks or a detector against labels."""
    of_detection: dict[str, Any] = {
        "pictures": pictures,
        "classes": classes,
        "label_map": label_map,
    }
    of_detection |= {"every": every, "start": start, "end": end, "device": device}
    if task is Task.detection:
        from i2vcli.evaluation.detection_report import evaluate_detection

        scores = evaluate_detection(predictions, truth, **of_detection)
        return show_json(scores) if as_json else _show("class", scores)
    for flag in (key for key, value in of_detection.items() if value is not None):
        raise UsageError(f"--{flag.replace('_', '-')} is for --task detection. Leave it out.")
    if task is Task.tracking:
        from i2vcli.evaluation.tracking_report import evaluate_tracking

        scores = evaluate_tracking(predictions, truth)
        return show_json(scores) if as_json else _show("sequence", scores)
    from i2vcli.evaluation.relation_report import evaluate_relations

    report = evaluate_relations(predictions, truth, train)
    if as_json:
        return show_json(vars(report))
    _show("predicate", report.predicates)
    print()
    _show("split", report.splits)
    if train is None:
        say("For the zero-shot split, give the training annotations with --train.")


def _show(title: str, scores: Mapping[str, Mapping[str, float] | None]) -> None:
    rows = {name: row for name, row in scores.items() if row}
    show_table(
        (title, *next(iter(rows.values()))), [(name, *row.values()) for name, row in rows.items()]
    )
