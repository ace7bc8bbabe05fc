"""Language vectors for labels and predicates: from MiniLM, or from a GloVe file."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from i2v_plugins.hub import model_folder
from i2v_plugins.onnx_session import Session
from i2vcli.backends import Array, I2VError, unit

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MINILM = "minilm"
_MINILM_MODEL = "Xenova/all-MiniLM-L6-v2"


def encode(source: str, phrases: Collection[str]) -> dict[str, Array]:
    """Unit vectors. A phrase with no word in the GloVe file is left out."""
    vectors = _minilm(phrases) if source == MINILM else _glove(Path(source), phrases)
    # Rounded as they will be stored, so that training and use see the same numbers.
    return {phrase: unit(vector).astype(np.float16) for phrase, vector in vectors.items()}


@cache
def _minilm_parts() -> tuple[Tokenizer, Session]:
    from tokenizers import Tokenizer

    folder = model_folder(_MINILM_MODEL, ("tokenizer.json", "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer, Session((folder / "onnx" / "model.onnx").read_bytes())


def _minilm(phrases: Collection[str]) -> dict[str, Array]:
    tokenizer, session = _minilm_parts()
    vectors = {}
    for phrase in phrases:
        ids = np.array([tokenizer.encode(phrase).ids], np.int64)
        mask, token_types = np.ones_like(ids), np.zeros_like(ids)
        vectors[phrase] = session.run(ids, mask, token_types)[0][0].mean(axis=0)
    return vectors


def _glove(path: Path, phrases: Collection[str]) -> dict[str, Array]:
    """A phrase is the mean of its words. The file may be gigabytes, so it is streamed."""
    wanted, found = {word for phrase in phrases for word in phrase.split()}, dict[str, Array]()
    number = 0
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):  # noqa: B007 - for the error below
                word, *rest = line.split(maxsplit=1) or [""]
                if word in wanted and word not in found and rest:
                    found[word] = np.array(rest[0].split(), float)
                    size = len(next(iter(found.values())))
                    if len(found[word]) != size or not np.isfinite(found[word]).all():
                        raise ValueError
    except OSError as error:
        raise I2VError(f"{path}: {error.strerror}. Give a GloVe text file.") from error
    except ValueError as error:
        raise I2VError(
            f"{path}:{number}: not GloVe text. Each UTF-8 line is a word and equally many numbers."
        ) from error
    known = {phrase: [found[w] for w in phrase.split() if w in found] for phrase in phrases}
    return {phrase: np.mean(words, axis=0) for phrase, words in known.items() if words}
