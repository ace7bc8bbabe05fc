"""Where graphs go: each to its own file, all to one file, or to stdout."""

import os
import sys
from pathlib import Path

from i2vcli.backends import Exporter
from i2vcli.errors import UsageError
from i2vcli.files import write_text
from i2vcli.graph.model import SceneGraph

STDOUT = "-"


class Outputs:
    def __init__(self, exporter: Exporter, output: str | Path | None, *, many: bool) -> None:
        self.exporter, self.target = exporter, Path(output or ".")
        self.to_stdout = str(output) == STDOUT
        is_file = self.target.suffix.lower() == Path(f"x{exporter.suffix}").suffix
        self.together = self.to_stdout or (many and exporter.holds_many and is_file)
        if many and self.together and not exporter.holds_many:
            raise UsageError("`-o -` takes one video in this format. Name a folder with -o.")
        names_folder = self.target.is_dir() or str(output).endswith(("/", os.sep))
        self.to_folder = not self.together and (many or names_folder)
        if self.to_folder and self.target.is_file():
            raise UsageError(
                f"{self.target}: is a file, but several graphs need a folder. Name one with -o."
            )
        self._held: dict[str, SceneGraph] = {}

    def path_for(self, name: str) -> Path | None:
        if self.to_stdout:
            return None
        return self.target / f"{name}{self.exporter.suffix}" if self.to_folder else self.target

    def write(self, name: str, graph: SceneGraph) -> None:
        if self.together:
            self._held[name] = graph
        elif path := self.path_for(name):
            write_text(path, self.exporter.export({name: graph}, path.parent))

    def close(self) -> None:
        if self._held and self.to_stdout:
            sys.stdout.buffer.write(self.exporter.export(self._held, Path()).encode())
        elif self._held:
            write_text(self.target, self.exporter.export(self._held, self.target.parent))
