"""YAML files as plain data that remembers its lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from i2vcli.errors import I2VError, first_line
from i2vcli.files import read_text
from i2vcli.validation import Parsed, Place, key_name

MAX_BYTES = 4 << 20
MAX_DEPTH = 32
MAX_VALUES = 500_000  # Counted with aliases expanded, which is what stops an alias bomb.
_SLIPS = {
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "It holds a no-break space: type a plain one.",
    "```": "Remove the ``` lines round it.",
}


@dataclass
class Document:
    """Every scalar is kept as text, so `on` and `no` stay words; models make the numbers."""

    path: Path
    data: Parsed = None
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def where(self, place: Place) -> str:
        keys = tuple(map(key_name, place))
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return f"{self.path}:{self.lines.get(keys, 1)}"


class _Builder:
    """Builds from the parser's events, so that a limit is met before the work is done."""

    def __init__(self, document: Document, stream: Iterator[events.NodeEvent]) -> None:
        self.document, self.stream = document, stream
        self.anchors: dict[str, tuple[object, int, int]] = {}
        self.values = self.deepest = 0

    def build(self, event: events.NodeEvent, place: tuple[str, ...]) -> object:
        self.document.lines.setdefault(place, event.start_mark.line + 1)
        values_before, deepest_before, self.deepest = self.values, self.deepest, 0
        value, values, depth = None, 1, 0
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f'"*{event.anchor}" names no anchor. Put it in quotes.')
            value, values, depth = self.anchors[event.anchor]
        self.values += values
        self.deepest = len(place) + depth
        if self.deepest > MAX_DEPTH:
            raise self.error(event, f"nested more than {MAX_DEPTH} deep. Flatten it.")
        if self.values > MAX_VALUES:
            raise self.error(event, f"expands to over {MAX_VALUES:,} values. Use fewer aliases.")
        if isinstance(event, events.ScalarEvent):
            is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            value = None if is_null else event.value
        elif isinstance(event, events.SequenceStartEvent):
            value = [self.build(item, (*place, str(n))) for n, item in enumerate(self.children())]
        elif isinstance(event, events.MappingStartEvent):
            value = self.mapping(place)
        if event.anchor and not isinstance(event, events.AliasEvent):
            size = (self.values - values_before, self.deepest - len(place))
            self.anchors[event.anchor] = (value, *size)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def children(self) -> Iterator[events.NodeEvent]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield event

    def mapping(self, place: tuple[str, ...]) -> dict[str, object]:
        mapping = {}
        for key in self.children():
            if not isinstance(key, events.ScalarEvent):
                raise self.error(key, "a key must be a word. Check the brackets and colons.")
            inner = (*place, key_name(key.value))
            if inner in self.document.lines:
                first = self.document.lines[inner]
                cause = f'duplicate key "{key.value}", first given on line {first}. Keep one.'
                self.document.faults.append(str(self.error(key, cause)))
                self.build(next(self.stream), (*place, f"duplicate {self.values}"))
                continue
            self.document.lines[inner] = key.start_mark.line + 1
            mapping[key.value] = self.build(next(self.stream), inner)
        return mapping

    def error(self, event: events.Event, cause: str) -> I2VError:
        return I2VError(f"{self.document.path}:{event.start_mark.line + 1}: {cause}")


def read_yaml(path: Path, *, shipped: bool = False) -> Document:
    return parse_yaml(read_text(path, MAX_BYTES), path, shipped=shipped)


def parse_yaml(text: str, path: Path, *, shipped: bool = False) -> Document:
    """Our own files go through libyaml, which is 20 times as fast but scans as YAML 1.1 does."""
    document = Document(path)
    try:
        stream = YAML(typ="safe", pure=not shipped).parse(text)
        builder = _Builder(document, stream)
        for event in stream:
            if isinstance(event, events.NodeEvent):
                value = builder.build(event, ())
                if value is not None and document.data is not None:
                    raise builder.error(event, 'a second document. Remove the "---" before it.')
                document.data = document.data if value is None else value
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        near = "".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1])
        fixes = (fix for slip, fix in _SLIPS.items() if slip in near)
        fix = next(fixes, "Check indents, brackets and quotes.")
        raise I2VError(f"{path}:{mark.line + 1}: not valid YAML: {error.problem}. {fix}") from error
    except YAMLError as error:
        raise I2VError(f"{path}: not a YAML file: {first_line(error)}.") from error
    if document.data is None:
        document.data = {}
    return document
