"""Embeddings of phrases, kept in a file so that the text tower seldom has to run."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from i2vcli.backends import Array, write_bytes

# Captions on the web seldom say "a person". A mean over these fits anyone, and fits better.
SUBJECTS = ("a person ", "a man ", "a woman ", "")


def wordings(phrase: str) -> list[str]:
    rest = phrase.removeprefix(SUBJECTS[0])
    return [phrase] if rest == phrase else [subject + rest for subject in SUBJECTS]


def read_phrases(file: Path) -> dict[str, Array]:
    """None at all, if the file is missing or damaged."""
    with suppress(OSError, SafetensorError, KeyError, ValueError):
        stored = load(file.read_bytes())
        return dict(zip(json.loads(stored["phrases"].tobytes()), stored["vectors"], strict=True))
    return {}


def write_phrases(file: Path, vectors: Mapping[str, Array]) -> None:
    phrases = np.frombuffer(json.dumps(list(vectors)).encode(), np.uint8)
    table = np.array(list(vectors.values()), np.float16)
    write_bytes(file, save({"phrases": phrases, "vectors": table}))
