"""`i2v search`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import Force, JsonFlag, Sound, option
from i2vcli.cli.output import counted, say, show_json, show_table
from i2vcli.errors import UsageError


def search(
    graphs: Annotated[list[Path], Argument(metavar="GRAPH...", help="Graphs, or folders of them.")],
    text: Annotated[str, Argument(help='Such as "someone in a red top carrying a bag".')],
    top: Annotated[int, Option(metavar="N", min=1, max=10_000, help="How many to list.")] = 10,
    clips: Annotated[Path | None, option("FOLDER", "Cut each match out of its video.")] = None,
    sound: Sound = False,
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Find objects and moments that look like a phrase."""
    from i2vcli.browse.search import search as find

    if text.lower().endswith(".json"):
        raise UsageError('the words come last, in quotes: i2v search GRAPH "a red car"')
    matches = find(graphs, text, top)
    if as_json:
        show_json([{k: v for k, v in one._asdict().items() if k != "graph"} for one in matches])
    else:
        rows = [(one.video, *one.seconds, one.name, f"{one.score:.2f}") for one in matches]
        show_table(("video", "from s", "to s", "what", "score"), rows)
    if clips and matches:
        from i2vcli.browse.clips import cut_clips

        written = cut_clips(matches, clips, sound=sound, force=force)
        say(f"Wrote {counted(len(written), 'clip')} to {clips}.")
