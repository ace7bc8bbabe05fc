"""The `i2v` command."""

import io
import logging
import os
import signal
import sys
from glob import glob
from typing import Annotated

import typer

from i2vcli.cli import (
    adapt,
    build_rcb,
    count,
    edit,
    evaluate,
    export,
    infer,
    plugins,
    query,
    rules,
    search,
    train_sgg,
    translate,
    view,
    watch,
)
from i2vcli.cli.output import say
from i2vcli.errors import I2VError
from i2vcli.version import __version__

# Plain help: importing rich for it would triple the time of `i2v --help`.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(infer.infer)
app.command()(watch.watch)
app.command()(view.view)
app.command()(query.query)
app.command()(search.search)
app.command()(count.count)
app.command()(edit.edit)
app.command()(export.export)
app.command()(evaluate.evaluate)
app.command()(adapt.adapt)
app.command()(translate.translate)
app.command()(train_sgg.train_sgg)
app.command()(build_rcb.build_rcb)
app.command()(plugins.plugins)
app.add_typer(rules.app, name="rules")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"i2v {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn a video into a scene graph: tracked objects, and who does what to whom, when."""


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage())


def _expanded(arguments: list[str] | None) -> list[str]:
    """Windows leaves wildcards to the program. A query's pattern, such as `*`, names no files."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if os.name != "nt":
        return arguments
    return [
        name
        for word in arguments
        for name in (glob(word) if arguments[0] != "query" or word.endswith(".json") else [])  # noqa: PTH207
        or [word]
    ]


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A label must not crash an ASCII terminal.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("i2v")
    log.handlers, log.propagate = [_Warnings()], False
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Clean up first.
    try:
        app(_expanded(arguments), prog_name="i2v", windows_expand_args=False)
    except I2VError as error:
        for line in str(error).split("\n"):
            say(f"error: {line}")
        sys.exit(error.exit_code)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}.")
        sys.exit(1)
