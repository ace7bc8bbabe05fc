"""An image-text model in ONNX Runtime, or on CUDA. The default one needs no torch."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from i2v_plugins.embedders.image_text.card import CARD, TowerCard
from i2v_plugins.embedders.image_text.phrases import SUBJECTS, read_phrases, wordings, write_phrases
from i2v_plugins.hub import PINNED, SIGLIP, model_folder, shipped_model
from i2v_plugins.onnx_session import Session, prepared_file
from i2vcli.backends import (
    Array,
    Frame,
    I2VError,
    ImageTextEmbedder,
    Options,
    cache_folder,
    cache_key,
    file_stamps,
    files_in,
    progress,
    read_picture,
    require_train,
    resolve_device,
    unit,
)

if TYPE_CHECKING:
    from tokenizers import Tokenizer

log = logging.getLogger("i2v")
VERSION = 1  # Raise it when a prepared tower would give other answers.
KEPT_TABLES = 64
FILES = ("config.json", "preprocessor_config.json", "tokenizer*.json", "model*.safetensors*")
SHIPPED_PHRASES = Path(__file__).with_name("siglip-phrases.safetensors")
SHIPPED_STATISTICS = Path(__file__).with_name("siglip-statistics.safetensors")
CALIBRATION = Path(__file__).parents[2] / "detectors/exported/calibration"
# Of the pictures that stand for ordinary ones with another model: the whole, and its quarters.
_PARTS = np.array([[0, 0, 2, 2], [0, 0, 1, 1], [1, 0, 2, 1], [0, 1, 1, 2], [1, 1, 2, 2]]) / 2


class HuggingFaceEmbedder(ImageTextEmbedder):
    """SigLIP, or another image-text model of transformers by its hub name or from a folder."""

    class Options(Options):
        model: str = SIGLIP
        int8: bool = True
        device: str = "cpu"

    def __init__(self, options: Options) -> None:
        self.model, self.int8, self.device = options.model, options.int8, options.device
        self.key = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        self._is_default = self.key == SIGLIP
        stamps = file_stamps(files_in(Path(self.model), None)) if Path(self.model).is_dir() else []
        self._source = (VERSION, self.key, PINNED.get(self.key), stamps)
        self._tables = lru_cache(KEPT_TABLES)(self._table)  # Each object asks for its kind's.

    @cached_property
    def scale(self) -> float:  # type: ignore[override]
        if self._is_default:
            return float(load_file(SHIPPED_STATISTICS)["scale"])
        return self.card().scale

    def card(self) -> TowerCard:
        return self._picture_tower[1]

    def load(self) -> None:
        _ = self._picture_tower

    def embed(self, frame: Frame, boxes: Array) -> Array:
        import cv2

        (run, card), pixels = self._picture_tower, frame.brightened().rgb()
        squares = []
        for x1, y1, x2, y2 in boxes.round().astype(int).clip(0).tolist():
            x1, y1 = min(x1, frame.size[0] - 1), min(y1, frame.size[1] - 1)
            crop = pixels[y1 : max(y2, y1 + 1), x1 : max(x2, x1 + 1)]
            way = cv2.INTER_AREA if min(crop.shape[:2]) > card.side else cv2.INTER_CUBIC
            squares.append(cv2.resize(crop, (card.side, card.side), interpolation=way))
        return unit(run(np.array(squares)))

    def embed_text(self, phrases: Sequence[str]) -> Array:
        return self._tables(tuple(phrases))

    def _table(self, phrases: Sequence[str]) -> Array:
        known = self._phrases
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]:
            known |= (encoded := self.encoded(new))
            with suppress(I2VError):  # A full cache must not cost the run.
                write_phrases(self._phrase_cache, read_phrases(self._phrase_cache) | encoded)
        return np.array([known[phrase] for phrase in phrases], np.float32)

    def encoded(self, phrases: Sequence[str]) -> dict[str, Array]:
        """Through the text tower, whatever is known already."""
        (session, card), vectors = self._tower("text"), {}
        self._tokenizer.enable_truncation(card.tokens)
        self._tokenizer.enable_padding(pad_id=card.padding, length=card.tokens)
        with progress("Reading new phrases", len(phrases)) as done:
            for phrase in phrases:
                encodings = self._tokenizer.encode_batch(wordings(phrase.lower()))
                each = [session.run(np.array([one.ids], np.int64))[0][0] for one in encodings]
                # The mean is left short, so that its logit is the mean of the wordings' logits.
                vectors[phrase] = unit(np.array(each)).mean(axis=0).astype(np.float16)
                done(len(vectors))
        return vectors

    def ordinary(self) -> Array:
        return self._ordinary

    @cached_property
    def _ordinary(self) -> Array:
        if self._is_default:
            return load_file(SHIPPED_STATISTICS)["ordinary"].astype(np.float32)
        file = self._phrase_cache.with_suffix(".ordinary")
        if not (rows := read_phrases(file)):
            frames = map(read_picture, files_in(CALIBRATION, {".jpg"}))
            vectors = np.concatenate([self.embed(f, _PARTS * np.tile(f.size, 2)) for f in frames])
            mean = vectors.mean(axis=0)
            table = np.vstack([mean, (vectors - mean) / len(vectors) ** 0.5]).astype(np.float16)
            write_phrases(file, rows := {str(number): row for number, row in enumerate(table)})
        return np.array(list(rows.values()), np.float32)

    @property
    def _phrase_cache(self) -> Path:
        return cache_folder() / "phrases" / cache_key(self._source, SUBJECTS)

    @cached_property
    def _phrases(self) -> dict[str, Array]:
        shipped = read_phrases(SHIPPED_PHRASES) if self._is_default else {}
        return read_phrases(self._phrase_cache) | shipped

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder() / "tokenizer.json"))

    @cached_property
    def _picture_tower(self) -> tuple[Callable[[Array], Array], TowerCard]:
        if (device := resolve_device(self.device)).startswith("cuda"):
            from i2v_plugins.embedders.image_text.towers import Towers

            towers = Towers(self._folder(), for_export=False).for_pictures_on(device)
            return towers.run, towers.card
        session, card = self._tower("picture")
        return lambda squares: np.vstack([session.run(one[None])[0] for one in squares]), card

    def _folder(self) -> Path:
        try:
            return model_folder(self.model, FILES, PINNED.get(self.model))
        except I2VError as error:
            raise I2VError(f"{error} To run without it, add --no-pixels.") from error

    def _tower(self, part: str) -> tuple[Session, TowerCard]:
        int8 = self.int8 and part == "picture"  # Phrases are few, and 8 bits would blur them.
        if not (file := prepared_file("embedders", self._source, part, int8)).is_file():
            from i2v_plugins.embedders.image_text.preparation import prepare

            if not self._is_default:
                require_train(self.model)
            folder = self._folder()
            with progress(f"Preparing {self.model}, once", None):
                if self._is_default:
                    model = shipped_model(SIGLIP, part)
                else:
                    from i2v_plugins.embedders.image_text.towers import trace_tower

                    model = trace_tower(folder, part)
                prepare(model, file, int8=int8)
        session = Session.prepared(file)
        return session, TowerCard.model_validate_json(session.metadata[CARD])
