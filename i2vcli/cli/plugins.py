"""`i2v plugins`."""

from i2vcli.cli.options import JsonFlag
from i2vcli.cli.output import show_json, show_table


def plugins(as_json: JsonFlag = False) -> None:
    """List the installed backends and their options."""
    from i2vcli.backends import KINDS
    from i2vcli.registry import describe

    found = [plugin for kind in KINDS for plugin in describe(kind)]
    if as_json:
        return show_json([vars(plugin) for plugin in found])
    rows = [(p.kind, p.name, p.summary, ", ".join(p.options)) for p in found]
    show_table(("kind", "name", "what it is", "options"), rows)
