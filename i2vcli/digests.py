"""Recognises a video by its content, at a cost that does not grow with its size."""

import hashlib
from pathlib import Path

from i2vcli.files import PICTURE_SUFFIXES, files_in

SAMPLES, SAMPLE_BYTES = 16, 1 << 16


def content_digest(path: Path, length: int | None = None) -> str:
    """`LENGTH-HASH` of a file's first `length` bytes, or of a folder's first `length` pictures."""
    digest = hashlib.sha256()
    if path.is_dir():
        pictures = files_in(path, PICTURE_SUFFIXES)[:length]
        length = len(pictures)
        digest.update(repr([picture.stat().st_size for picture in pictures]).encode())
        for picture in pictures[:: length // SAMPLES + 1]:
            digest.update(content_digest(picture).encode())
    else:
        size = path.stat().st_size
        length = size if length is None else min(length, size)
        last = max(length - SAMPLE_BYTES, 0)
        with path.open("rb") as file:
            for offset in sorted({last * sample // SAMPLES for sample in range(SAMPLES + 1)}):
                file.seek(offset)
                digest.update(file.read(min(SAMPLE_BYTES, length)))
    return f"{length}-{digest.hexdigest()[:24]}"


def has_content(path: Path, digest: str) -> bool:
    """Whether `path` holds that video. A recording that has grown since is still the same one."""
    try:
        return content_digest(path, int(digest.partition("-")[0])) == digest
    except OSError, ValueError:
        return False
