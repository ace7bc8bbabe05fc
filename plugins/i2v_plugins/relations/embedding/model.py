"""The trained model in use. It runs in ONNX Runtime, and imports no torch."""

import logging
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from i2v_plugins.embedders.image_text.embedder import HuggingFaceEmbedder
from i2v_plugins.onnx_session import Session
from i2v_plugins.relations.embedding import card as files
from i2v_plugins.relations.embedding.card import Card
from i2v_plugins.relations.embedding.features import appearance_of, by_pair, layout, pair_regions
from i2v_plugins.relations.embedding.samples import Samples
from i2v_plugins.relations.embedding.words import encode
from i2vcli.backends import (
    Array,
    CropRequest,
    Crops,
    Embedder,
    I2VError,
    canonical,
    first_line,
    own_label,
    read_json,
    understood,
)

log = logging.getLogger("i2v")
DEFAULT = Path(__file__).with_name("default")
CHUNK = 2048  # Pairs in one call: more only takes memory.
# A typical true case scores this; the rest of the way to 1 is for the clearest.
TYPICAL_SCORE = 0.8


class EmbeddingModel:
    """Static relations learned from still pictures, with predicates as word vectors."""

    def __init__(self, run: Path) -> None:
        self.folder = run / "model" if (run / "model").is_dir() else run
        if not (self.folder / files.CARD).is_file():
            raise I2VError(
                f"{run}: holds no trained model. Give a finished run of `i2v train-sgg`."
            )
        with understood(self.folder / files.CARD, "from `i2v train-sgg`"):
            self.card = Card.model_validate(read_json(self.folder / files.CARD))
        self.predicates, self.labels = list(self.card.typical), self.card.labels
        self.dynamic_predicates = self.card.dynamic
        self._sessions: dict[str, Session] = {}
        self._targets: dict[str, Array] = {}
        self._told_of_pixels = False

    @cached_property
    def embedder(self) -> Embedder | None:
        """What gives appearance, if the model was trained on pixels."""
        if self.card.embedder:
            return HuggingFaceEmbedder(HuggingFaceEmbedder.Options(model=self.card.embedder))
        if not self.card.backbone:
            return None
        run, key = partial(self._run, files.BACKBONE), str(self.folder.resolve())
        return appearance_of(run, self.card.detector_side, key)

    def crops(self, samples: Samples) -> list[CropRequest]:
        if self.embedder is None or not len(samples):
            return []
        boxes = pair_regions(samples.subjects, samples.objects)
        return [CropRequest(self.embedder, np.tile(samples.frames, 3), boxes)]

    def embed(self, samples: Samples, crops: Crops) -> Array:
        """(N, D), of unit length."""
        appearances = None
        for request in self.crops(samples):
            if (vectors := crops.embeddings(request)) is not None:
                appearances = by_pair(vectors)
            elif samples.from_footage and not self._told_of_pixels:
                self._told_of_pixels = True
                log.warning(f"{self.folder}: has no video to look at, so it judges by boxes alone.")
        return self.embed_boxes(samples.subjects, samples.objects, samples.labels, appearances)

    def embed_boxes(
        self, subjects: Array, objects: Array, labels: Array, appearances: Array | None = None
    ) -> Array:
        """`labels` (N, 2) are the subjects' and the objects'."""
        names, which = np.unique(labels, return_inverse=True)
        vectors = self._vectors([self._phrase(name) for name in names])
        which, shapes = which.reshape(-1, 2), layout(subjects, objects)
        if appearances is None:
            appearances = np.zeros((len(shapes), 3, self.card.appearance_size), np.float16)
        chunks = (slice(start, start + CHUNK) for start in range(0, len(shapes), CHUNK))
        return np.concatenate(
            [
                self._run(
                    files.VISUAL, shapes[c], vectors[which[c]], appearances[c].astype(np.float32)
                )
                for c in chunks
            ]
        )

    def chances(self, embeddings: Array, predicates: Sequence[str]) -> Array:
        """(N, P): how likely a labeller would be to write each predicate."""
        logits = self.card.scale * embeddings @ self.targets(predicates).T + self.card.bias
        return 1 / (1 + np.exp(-logits))

    def scores(self, embeddings: Array, predicates: Sequence[str]) -> Array:
        """(N, P): how likely each predicate is to hold, calibrated."""
        usual = max(self.card.typical.values())  # The strictest, for a word that was never seen.
        typical = np.array([self.card.typical.get(name, usual) for name in predicates])
        return 1 - (1 - TYPICAL_SCORE) ** (self.chances(embeddings, predicates) / typical)

    def read_sequences(self, sequences: Array) -> Array:
        """Static embeddings (N, T, D) to dynamic ones (N, D)."""
        return self._run(files.LSTM, sequences.astype(np.float32))

    def targets(self, predicates: Sequence[str]) -> Array:
        """Each predicate's place in the shared space (P, D)."""
        if new := [name for name in predicates if name not in self._targets]:
            mapped = self._run(files.LANGUAGE, self._vectors(new))
            self._targets.update(zip(new, mapped, strict=True))
        return np.array([self._targets[name] for name in predicates])

    def dynamic_targets(self, predicates: Sequence[str]) -> Array:
        """What the LSTM aims at (P, D): the orthogonal vectors that are nearest to the words'."""
        if not self.card.distinct_targets:
            return self.targets(predicates)
        left, _, right = np.linalg.svd(self.targets(predicates), full_matrices=False)
        return left @ right

    @cached_property
    def _trained_names(self) -> dict[str, str]:
        return {own_label(label): label for label in self.labels} | {
            label: label for label in self.labels
        }

    def _phrase(self, label: str) -> str:
        """The training data's word for a label, if it has one: VRD says `bike`."""
        known = self._trained_names
        return known.get(canonical(label)) or known.get(own_label(label), own_label(label))

    @cached_property
    def _words(self) -> dict[str, Array]:
        try:
            stored = load((self.folder / files.WORDS).read_bytes())["vectors"]
            return dict(zip(self.card.phrases, stored, strict=True))
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise self._damaged(files.WORDS, error) from error

    def _vectors(self, phrases: Sequence[str]) -> Array:
        if new := [phrase for phrase in phrases if phrase not in self._words]:
            blank = np.zeros_like(
                next(iter(self._words.values()))
            )  # As a hidden label in training.
            try:
                found = encode(self.card.words, new)
            except I2VError as error:
                found = {}
                log.warning(f'"{new[0]}" is new to the relation model, and stays unknown: {error}')
            self._words.update({phrase: found.get(phrase, blank) for phrase in new})
        return np.array([self._words[phrase] for phrase in phrases], np.float32)

    def _run(self, name: str, *inputs: Array) -> Array:
        try:
            if name not in self._sessions:  # From bytes, a model can name no other file.
                self._sessions[name] = Session((self.folder / name).read_bytes())
            return self._sessions[name].run(*inputs)[0]
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise self._damaged(name, error) from error

    def _damaged(self, name: str, error: Exception) -> I2VError:
        return I2VError(
            f"{self.folder / name}: is missing or damaged ({first_line(error)}). "
            "Run `i2v train-sgg` on its folder again."
        )
