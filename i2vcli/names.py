"""One spelling for labels, predicates and facts."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """`Next_To`, `next-to` and `next to` are one name."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", name)).strip().lower()


def _filled(name: str) -> str:
    if not (spelled := canonical(name)):
        raise ValueError("a name cannot be empty")
    return spelled


Name = Annotated[str, AfterValidator(_filled)]


def split_role(name: str) -> tuple[str | None, str]:
    """`subject.moving` is (`subject`, `moving`)."""
    role, dot, rest = name.partition(".")
    return (
        (role.strip(), rest.strip())
        if dot and role.strip() in ("subject", "object")
        else (None, name)
    )
