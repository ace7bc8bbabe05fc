"""What every plugin has in common."""

from typing import ClassVar

from pydantic import BaseModel

from i2vcli.validation import Strict


class Options(Strict):
    """A base for a plugin's options. It takes keys in any spelling, and refuses unknown ones."""


class Plugin:
    """A class that an entry point names. It is built from one instance of its `Options`."""

    group: ClassVar[str]  # Its entry points are in `i2v.GROUP`.
    needs_train: ClassVar[bool] = False  # Whether it works only with `i2v[train]`.
    Options: ClassVar[type[BaseModel]] = Options

    def __init__(self, options: BaseModel) -> None:
        self.options = options


class Optionless(Plugin):
    """A plugin that has nothing to set."""
