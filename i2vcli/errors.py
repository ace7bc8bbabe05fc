"""Faults that a user can mend, each told in a line."""

from collections.abc import Iterable
from difflib import get_close_matches


class I2VError(Exception):
    """Says where, what and how to mend it. Several faults stand one to a line."""

    exit_code = 1


class UsageError(I2VError):
    """The call itself is wrong, whatever the files hold."""

    exit_code = 2


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest valid choice, or all of them if they are few."""
    known = sorted(set(choices))
    if nearest := get_close_matches(name, known, n=1, cutoff=0.6 if len(known) <= 20 else 0.3):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(known)}." if 0 < len(known) <= 20 else "Check the spelling."


def first_line(error: BaseException) -> str:
    """What another library's exception says, cut to fit into one of our messages."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:300]
