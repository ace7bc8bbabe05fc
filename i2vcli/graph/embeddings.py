"""The embeddings that lie beside a graph, as `NAME.embeddings.safetensors`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from i2vcli.boxes import Array
from i2vcli.errors import I2VError, first_line

SUFFIX = ".embeddings.safetensors"
FORMAT, VERSION = "i2v-embeddings", "1"
NO_OBJECT = -1
_PARTS = ("regions", "vectors", "seconds", "objects", "usual_fit")


@dataclass
class Embeddings:
    """One row for each view: a region of one frame."""

    model: str
    digest: str | None  # Of the video.
    regions: Array  # (N, 5): the frame, and the box in pixels.
    vectors: Array  # (N, D), int8. Only their directions count.
    seconds: Array  # (N, 2): the stretch of time that each stands for.
    objects: Array  # (N,): the id of the object that each shows best, or NO_OBJECT.
    usual_fit: Array  # (N,): the logit that phrases at large reach. Some views suit any phrase.

    @classmethod
    def joined(cls, parts: Sequence[Embeddings], first: int, end: int) -> Self | None:
        """The views within these frames, counted from the first. None if there are none."""
        if not parts:
            return None
        columns = [np.concatenate([getattr(part, name) for part in parts]) for name in _PARTS]
        within = (columns[0][:, 0] >= first) & (columns[0][:, 0] < end)
        regions, *others = (column[within] for column in columns)
        regions[:, 0] -= first
        return cls(parts[0].model, parts[0].digest, regions, *others) if within.any() else None

    def to_bytes(self) -> bytes:
        arrays = {"regions": self.regions.astype(np.int32), "vectors": self.vectors}
        arrays |= {"seconds": self.seconds.astype(float), "objects": self.objects.astype(np.int64)}
        arrays |= {"usual_fit": self.usual_fit.astype(np.float32)}
        about = {"format": FORMAT, "version": VERSION, "model": self.model, "digest": self.digest}
        return save(arrays, {"about": json.dumps(about)})


def embeddings_file(graph_file: Path) -> Path:
    return graph_file.with_name(graph_file.stem.removesuffix(".graph") + SUFFIX)


def read_embeddings(file: Path) -> Embeddings:
    try:
        with safe_open(file, "numpy") as stored:
            about = json.loads(stored.metadata()["about"])
            if (about["format"], about["version"]) != (FORMAT, VERSION):
                raise I2VError(f"{file}: version {about['version']} is unknown. Upgrade i2v.")
            parts = list(map(stored.get_tensor, _PARTS))
        count, width = parts[1].shape
        if [part.shape for part in parts] != [
            (count, 5),
            (count, width),
            (count, 2),
            *[(count,)] * 2,
        ]:
            raise ValueError("its parts differ in length")
        return Embeddings(about["model"], about["digest"], *parts)
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise I2VError(
            f"{file}: is damaged ({first_line(error)}). Delete it, and make the graph again."
        ) from error
