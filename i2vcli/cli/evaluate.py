"""`i2v evaluate`."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import JsonFlag
from i2vcli.cli.output import say, show_json, show_table


class Task(StrEnum):
    relations = "relations"
    tracking = "tracking"


def evaluate(
    predictions: Annotated[Path, Argument(help="Graphs, VidVRD predictions or MOT files.")],
    truth: Annotated[Path, Argument(help="VidVRD or VidOR annotations, graphs or MOT files.")],
    task: Annotated[Task, Option(case_sensitive=False, help="What to score.")] = Task.relations,
    train: Annotated[
        Path | None, Option(metavar="PATH", help="Training annotations, for the zero-shot split.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score predicted scene graphs against labelled ones."""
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
