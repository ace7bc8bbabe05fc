"""`i2v edit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import option
from i2vcli.cli.output import counted, say


def edit(
    graph: Annotated[Path, Argument(help="It is changed in place.")],
    merge: Annotated[list[str] | None, option("3,7", "These are one object.")] = None,
    relabel: Annotated[list[str] | None, option("4=van", "This object is something else.")] = None,
    delete: Annotated[list[str] | None, option("9", "This is no object.")] = None,
    split: Annotated[list[str] | None, option("3@0:12", "From then on, it is another.")] = None,
    rules: Annotated[
        list[Path] | None, Option("--rules", metavar="PATH", help="In place of the graph's own.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the last edit.")] = False,
) -> None:
    """Put a graph's objects right, and find its relations again. Each flag is repeatable."""
    from i2vcli.browse.edit import edit as change

    changes = {"merge": merge, "relabel": relabel, "delete": delete, "split": split}
    done = change(
        graph, **{k: own or () for k, own in changes.items()}, rules=rules or (), undo=undo
    )
    sizes = {"object": len(done.objects), "relation": len(done.relations), "edit": len(done.edits)}
    say(f"{graph}: {', '.join(counted(size, noun) for noun, size in sizes.items())}.")
    if split and (new := done.edits[-1].added):
        say(f"The last part of the split is object {max(new)}.")
