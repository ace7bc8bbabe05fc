"""Reading users' files, and writing ours so that nothing is lost or half-written."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from natsort import natsorted, ns
from platformdirs import user_cache_path

from i2vcli.errors import I2VError

MAX_TEXT_BYTES = 2 << 30
PICTURE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".ppm"})
Content = str | bytes | Iterable[str | bytes]  # A large file comes piece by piece.


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise I2VError(f"{path}: larger than the limit of {max_bytes >> 20} MB. Split it.")
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise I2VError(f"{path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise I2VError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from error


def read_lines(path: Path) -> list[str]:
    """A list with one entry on each line. Empty lines do not count."""
    return [entry for line in read_text(path).splitlines() if (entry := line.strip())]


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise I2VError(
            f"{path}:{error.lineno}:{error.colno}: not valid JSON ({error.msg}). "
            "Check that the file is whole."
        ) from error
    except (RecursionError, ValueError) as error:
        raise I2VError(f"{path}: nested too deeply, or holds an endless number.") from error


def read_xml(path: Path) -> ElementTree.Element:
    """Python's parser opens no other file, and stops entities that expand without bound."""
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise I2VError(f"{path}:{error.position[0]}: not valid XML. Save it again.") from error
    except OSError as error:
        raise I2VError(f"{path}: {error.strerror}. Check the path.") from error


def files_in(folder: Path, suffixes: Collection[str] | None, *, deep: bool = False) -> list[Path]:
    """Visible files of these kinds, or of any, in a person's order: 2.jpg before 10.jpg."""
    found = (
        path
        for path in folder.glob("**/*" if deep else "*")
        if (suffixes is None or path.suffix.lower() in suffixes)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )
    return natsorted(found, alg=ns.PATH | ns.IGNORECASE)


def cache_folder() -> Path:
    return Path(os.environ.get("I2V_CACHE") or user_cache_path("i2v"))


def cache_key(*parts: object) -> str:
    """A file name that changes whenever one of these does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def file_stamps(files: Iterable[Path]) -> list[tuple[str, int, int]]:
    """What changes when a file does."""
    return [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def first_file(folder: Path, *names: str) -> Path | None:
    """In any letter case, as Windows and macOS would find it."""
    for name in names:
        if (folder / name).is_file():
            return folder / name
        alike = folder.glob("".join(f"[{letter.lower()}{letter.upper()}]" for letter in name))
        if found := min(filter(Path.is_file, alike), default=None):
            return found
    return None


def as_text(name: str) -> str:
    """A file name that any text can hold: each byte that is not UTF-8 becomes %XX."""
    return re.sub("[\udc80-\udcff]", lambda byte: quote(os.fsencode(byte[0])), name)


def in_pieces(content: Content) -> Iterator[bytes]:
    for piece in [content] if isinstance(content, str | bytes) else content:
        yield piece.encode() if isinstance(piece, str) else piece


def relative_path(path: Path, folder: Path) -> str:
    """`path` as seen from `folder`. On another drive there is no such way, so it is absolute."""
    path, folder = path.absolute().parent.resolve() / path.name, folder.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".i2v-{os.urandom(6).hex()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
        try:
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise I2VError(f"{path}: cannot write: {error.strerror}. Try another place.") from error


@contextmanager
def replacing_together(folder: Path, index: str) -> Iterator[Path]:
    """A scratch folder, whose files take their places in `folder` only if the block ends well.

    The file `index` says that the others belong together, so it is away while they move.
    """
    scratch = folder / ".i2v-next.partial"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        yield scratch
        (folder / index).unlink(missing_ok=True)
        made = [path.relative_to(scratch) for path in scratch.rglob("*") if path.is_file()]
        for name in sorted(made, key=lambda name: name == Path(index)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).replace(folder / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_bytes(path: Path, content: Content) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(in_pieces(content))


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
