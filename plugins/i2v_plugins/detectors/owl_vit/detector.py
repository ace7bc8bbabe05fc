"""Open-vocabulary detection. Each class is encoded once, and kept in the cache."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from i2v_plugins.detectors.huggingface.detector import HuggingFaceDetector
from i2vcli.backends import (
    Array,
    UsageError,
    cache_folder,
    cache_key,
    read_json,
    sigmoid,
    write_bytes,
)

if TYPE_CHECKING:
    from i2v_plugins.detectors.owl_vit.network import OwlVitNetwork

EVEN_SCORE = 0.1  # It scores each word on its own, and seldom above a half.


class OwlVitDetector(HuggingFaceDetector):
    """OWL-ViT or OWLv2: finds the --classes that you name, whatever they are."""

    files = (*HuggingFaceDetector.files, "tokenizer_config.json", "vocab.json", "merges.txt")
    claims_last, open_vocabulary, needs_train = False, True, True

    class Options(HuggingFaceDetector.Options):
        model: str = "google/owlvit-base-patch32"
        classes: list[str] = Field([], max_length=1_000)
        prompt: str = Field("a photo of a {}", pattern=r"\{\}")
        min_score: float = Field(0.03, ge=0, le=1)
        int8: bool = False  # It has no convolutions to speak of.

    @staticmethod
    def claims(source: str) -> bool:
        if (config := Path(source, "config.json")).is_file():
            stated = read_json(config)
            return isinstance(stated, dict) and stated.get("model_type") in ("owlvit", "owlv2")
        return source.lower().startswith(("google/owlvit", "google/owlv2"))

    def __init__(self, options: Options) -> None:
        if not options.classes:
            raise UsageError('owl-vit needs words to look for: --classes "forklift,pallet".')
        super().__init__(options)
        self.labels, self.even_score = options.classes, EVEN_SCORE
        self._words = self._encoded([options.prompt.replace("{}", name) for name in self.labels])

    def load_network(self, *, for_export: bool) -> OwlVitNetwork:
        from i2v_plugins.detectors.owl_vit.network import OwlVitNetwork

        return OwlVitNetwork(self.folder(), for_export=for_export)

    def class_scores(self, raw: Array) -> Array:
        return sigmoid(raw @ self._words.T)

    def _encoded(self, phrases: list[str]) -> Array:
        files = {p: cache_folder() / "words" / cache_key(self.source(), p) for p in phrases}
        if new := [phrase for phrase, file in files.items() if not file.is_file()]:
            for phrase, vector in zip(
                new, self.load_network(for_export=False).encode(new), strict=True
            ):
                write_bytes(files[phrase], vector.tobytes())
        return np.array([np.fromfile(files[phrase], np.float32) for phrase in phrases])
