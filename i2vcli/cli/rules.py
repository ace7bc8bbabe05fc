"""`i2v rules`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from i2vcli.cli.options import Config, Force, JsonFlag, Rules
from i2vcli.cli.output import counted, plain, say, show_json, show_table
from i2vcli.errors import I2VError

if TYPE_CHECKING:
    from i2vcli.pipeline.run import Pipeline
    from i2vcli.rcb.base import CompiledRule

app = typer.Typer(
    help="List, check, test and explain rules.", no_args_is_help=True, rich_markup_mode=None
)
Files = Annotated[list[Path] | None, Argument(metavar="[FILE]...", help="The same as --rules.")]
BARS = " ▁▂▃▄▅▆▇█"
TIMELINE_COLUMNS = 60


def _pipeline(config: Path | None, *paths: list[Path] | None) -> Pipeline:
    from i2vcli.pipeline.run import Pipeline

    return Pipeline(config, rules=[path for some in paths for path in some or ()] or None)


def _own(pipeline: Pipeline) -> list[CompiledRule]:
    """The user's rules if there are any files of them, or else the shipped ones."""
    return [
        e for e in pipeline.rules.entries.values() if e.shipped != bool(pipeline.settings.rules)
    ]


@app.command("list")
def list_rules(rules: Rules = None, config: Config = None, as_json: JsonFlag = False) -> None:
    """List the rules in force."""
    header = ("name", "infers", "kind", "about", "show", "file")
    rows = [
        (
            e.name,
            e.rule.infer,
            e.rule.kind,
            "pair" if e.on_pairs else "one",
            e.rule.show,
            Path(e.where()).name,
        )
        for e in sorted(
            _pipeline(config, rules).rules.entries.values(), key=lambda e: not e.shipped
        )
    ]
    if as_json:
        return show_json([dict(zip(header, row, strict=True)) for row in rows])
    show_table(header, rows)


@app.command()
def check(files: Files = None, rules: Rules = None, config: Config = None) -> None:
    """List every mistake in the rule files."""
    pipeline = _pipeline(config, rules, files)
    pipeline.point_out_unknown_labels()
    say(f"{counted(len(_own(pipeline)), 'rule')}, no mistakes.")


@app.command()
def test(files: Files = None, rules: Rules = None, config: Config = None) -> None:
    """Run the examples that rules carry."""
    from i2vcli.rcb.examples import run_examples

    pipeline = _pipeline(config, rules, files)
    verdicts = list(run_examples(pipeline.rules, _own(pipeline)))
    failures = [f'{v.where}: rule "{v.rule}": {v.detail}.' for v in verdicts if not v.passed]
    say(f"{len(verdicts) - len(failures)} of {counted(len(verdicts), 'example')} passed.")
    if failures:
        raise I2VError("\n".join(failures))


@app.command()
def explain(
    rule: Annotated[str, Argument(help="A rule's name, or a predicate.")],
    graph: Annotated[Path, Argument(help="A graph, or any other file of tracks.")],
    subject: Annotated[int | None, Option(metavar="ID", help="Default: the closest call.")] = None,
    other: Annotated[int | None, Option("--object", metavar="ID", help="Likewise.")] = None,
    rules: Rules = None,
    config: Config = None,
) -> None:
    """Show each step's score over time, and the step that failed."""
    import numpy as np

    from i2vcli.rcb.explain import explain_rule
    from i2vcli.tracks.sources import read_one
    from i2vcli.video.provenance import frame_reader

    pipeline = _pipeline(config, rules)
    given = read_one(graph)
    given.video.ground = pipeline.rules.ground
    pixels = pipeline.views_of(given, frame_reader(given.video))
    for told in explain_rule(pipeline.rules, rule, given, subject, other, *pixels):
        print(plain(f"{told.rule} ({Path(told.where).name}): {told.about}"))
        rows = []
        for line in told.curves:
            starts = np.arange(TIMELINE_COLUMNS) * len(line.scores) // TIMELINE_COLUMNS
            levels = np.maximum.reduceat(line.scores, starts) * (len(BARS) - 1)
            bars = "".join(BARS[round(level)] for level in levels)
            rows.append((f"|{bars}|", f"{line.scores.max():.2f}", "   " * line.depth + line.title))
        start, end = (f"{seconds:.1f} s" for seconds in told.seconds)
        show_table((start + end.rjust(TIMELINE_COLUMNS + 2 - len(start)), "peak", ""), rows)
        print(plain(told.verdict), end="\n\n")


@app.command()
def init(
    file: Annotated[Path, Argument(help="Where to write it.")] = Path("rules.yaml"),
    force: Force = False,
) -> None:
    """Write a starter rule file."""
    from i2vcli.rcb.starter import write_starter

    write_starter(file, force=force)
    say(f"Wrote {file}. Try it: i2v infer VIDEO --rules {file}")
