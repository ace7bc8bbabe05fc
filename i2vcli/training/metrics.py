"""metrics.jsonl, and the loss plot that is drawn from it."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from i2vcli.files import read_text, replacing, write_text
from i2vcli.validation import Parsed


class Metrics:
    def __init__(self, folder: Path, stage: str, done: int) -> None:
        """Rows of this stage after `done` steps belong to work that is about to be redone."""
        self.folder, self.stage = folder, stage
        path = folder / "metrics.jsonl"
        rows = map(json.loads, read_text(path).splitlines()) if path.exists() else []
        self.rows: list[Parsed] = [r for r in rows if r["stage"] != stage or r["step"] <= done]

    def add(self, step: int, losses: dict[str, float]) -> None:
        self.rows.append({"stage": self.stage, "step": step, "losses": losses})

    def save(self) -> None:
        write_text(self.folder / "metrics.jsonl", "".join(f"{json.dumps(r)}\n" for r in self.rows))

    def plot(self) -> None:
        rows = [row for row in self.rows if row["stage"] == self.stage]
        figure = Figure(figsize=(7, 4), layout="tight")
        axes = figure.subplots()
        for name in rows[-1]["losses"]:
            axes.plot([r["step"] for r in rows], [r["losses"].get(name) for r in rows], label=name)
        axes.set(xlabel="step", ylabel="loss", title=self.stage)
        axes.legend()
        save_figure(figure, self.folder / f"{self.stage}-loss.png")


def save_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png")
