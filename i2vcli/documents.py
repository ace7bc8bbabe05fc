"""YAML files as plain data that remembers its lines, checked against pydantic models."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from i2vcli.errors import I2VError, first_line, suggest
from i2vcli.files import read_text
from i2vcli.names import canonical

MAX_BYTES = 4 << 20
MAX_DEPTH = 32
MAX_VALUES = 500_000  # Counted with aliases expanded, which is what stops an alias bomb.

Place = tuple[str | int, ...]
Item = TypeVar("Item")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict | Path) else value


OneOrMore = Annotated[list[Item], BeforeValidator(_listed)]


def key_name(key: object) -> str:
    """`Max-Gap` and `max gap` are both the key `max_gap`."""
    return canonical(str(key)).replace(" ", "_")


class Strict(BaseModel):
    """A part of a file that people write: keys in any spelling, and no unknown ones."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def key_names(cls) -> list[str]:
        return [spec.alias or name for name, spec in cls.model_fields.items()]

    @classmethod
    def spelled_out(cls, value: Any) -> Any:
        """The mapping that a shorthand stands for."""
        return value

    @model_validator(mode="wrap")
    @classmethod
    def _with_known_keys(cls, value: Any, validate: Any) -> Any:
        value = cls.spelled_out(value)
        if not isinstance(value, dict):
            return validate(value)
        known = cls.key_names()
        faults: list[tuple[Place, str]] = []
        given = {}
        for key, item in value.items():
            if (name := key_name(key)) not in known:
                faults.append(((key,), f'unknown key "{key}". {suggest(name, known)}'))
            elif item is not None:
                given[name] = item
        if not faults:
            return validate(given)
        try:
            validate(given)
        except ValidationError as error:  # Listed too, unless a misspelt key is their cause.
            told = zip(faults_of(error), error.errors(), strict=True)
            faults += [fault for fault, raw in told if raw["loc"] and raw["type"] != "missing"]
        details = [
            InitErrorDetails(type=PydanticCustomError("told", "{m}", {"m": m}), loc=at, input=None)
            for at, m in faults
        ]
        raise ValidationError.from_exception_data(cls.__name__, details)


def faults_of(error: ValidationError) -> Iterator[tuple[Place, str]]:
    """Pydantic's findings, in words for the person who wrote the file."""
    for fault in error.errors():
        key = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), None)
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "missing":
            message = f'"{key}" is missing. Add it'
        elif fault["type"] in ("model_type", "dict_type"):
            message = f"{key or 'the file'}: expected keys and values, as in `key: value`"
        elif fault["type"] not in ("told", "value_error"):
            given = f", not {fault['input']!r:.40}" if isinstance(fault["input"], str) else ""
            message = f"{key}: {message.replace('Input should', 'should')}{given}"
        yield fault["loc"], message if message.endswith((".", "?")) else f"{message}."


@dataclass
class Document:
    """Every scalar is kept as text, so `on` and `no` stay words; models make the numbers."""

    path: Path
    data: Any = None
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def where(self, place: Place) -> str:
        keys = tuple(map(key_name, place))
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return f"{self.path}:{self.lines.get(keys, 1)}"


class _Builder:
    """Builds from the parser's events, so that a limit is met before the work is done."""

    def __init__(self, document: Document, stream: Iterator[Any]) -> None:
        self.document, self.stream = document, stream
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = self.deepest = 0

    def build(self, event: Any, place: tuple[str, ...]) -> Any:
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

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield event

    def mapping(self, place: tuple[str, ...]) -> dict[str, Any]:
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

    def error(self, event: Any, cause: str) -> I2VError:
        return I2VError(f"{self.document.path}:{event.start_mark.line + 1}: {cause}")


def read_yaml(path: Path, *, shipped: bool = False) -> Document:
    """Our own files go through libyaml, which is 20 times as fast but scans as YAML 1.1 does."""
    document = Document(path)
    try:
        stream = YAML(typ="safe", pure=not shipped).parse(read_text(path, MAX_BYTES))
        builder = _Builder(document, stream)
        for event in stream:
            if isinstance(event, events.NodeEvent):
                value = builder.build(event, ())
                if value is not None and document.data is not None:
                    raise builder.error(event, 'a second document. Remove the "---" before it.')
                document.data = document.data if value is None else value
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        tab = "'\\t'" in str(error.problem)
        fix = "Indent with spaces, not tabs." if tab else "Check indents, brackets and quotes."
        raise I2VError(f"{path}:{mark.line + 1}: not valid YAML: {error.problem}. {fix}") from error
    except YAMLError as error:
        raise I2VError(f"{path}: not a YAML file: {first_line(error)}.") from error
    if document.data is None:
        document.data = {}
    return document
