"""`i2v plugins`."""

from i2vcli.cli.options import JsonFlag
from i2vcli.cli.output import show_json, show_table


def plugins(as_json: JsonFlag = False) -> None:
    """List the installed backends and their options."""
    from i2vcli.backends import list_plugins

    found = list(list_plugins())
    if as_json:
        return show_json([vars(plugin) for plugin in found])
    rows = [
        (p.kind, p.name, p.summary if p.works else f"BROKEN: {p.summary}", ", ".join(p.options))
        for p in found
    ]
    show_table(("kind", "name", "what it is", "options"), rows)
