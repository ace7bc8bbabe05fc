"""Checks what people write against pydantic models, and tells each fault in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.functional_validators import ModelWrapValidatorHandler
from pydantic_core import InitErrorDetails, PydanticCustomError

from i2vcli.errors import I2VError, first_line, suggest
from i2vcli.names import Name, canonical

# The content of a JSON or YAML file that is not checked yet. `understood` reports what is wrong.
Parsed = Any
Place = tuple[str | int, ...]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict | Path) else value


def _split_commas(names: object) -> object:
    return names.split(",") if isinstance(names, str) else names


Item = TypeVar("Item")  # With a `type` statement, the schemas would get unreadable names.
OneOrMore = Annotated[list[Item], BeforeValidator(_listed)]
Names = Annotated[list[Name], BeforeValidator(_split_commas)]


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
    def spelled_out(cls, value: object) -> object:
        """The mapping that a shorthand stands for."""
        return value

    @model_validator(mode="wrap")
    @classmethod
    def _with_known_keys(cls, value: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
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


def invalid(path: Path, error: ValidationError) -> I2VError:
    """The first fault of a data file, with the keys that lead to it."""
    place, message = next(faults_of(error))
    return I2VError(f"{path}: at {'/'.join(map(str, place)) or 'the top'}: {message}")


@contextmanager
def understood(path: Path, kind: str) -> Iterator[None]:
    """Turns what goes wrong while picking a foreign file apart into one line."""
    try:
        yield
    except ValidationError as error:
        raise invalid(path, error) from error
    except KeyError as error:
        raise I2VError(f"{path}: {error} is missing. Check that it is {kind}.") from error
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise I2VError(f"{path}: {first_line(error)}. Check that it is {kind}.") from error
