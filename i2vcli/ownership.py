"""Decides, for every command, whether a file may be written.

i2v replaces a file only if it wrote that file itself, from the same input, and nobody has changed
it since. Most formats have no room for such a note, so the cache keeps a record of each output.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec

from i2vcli.digests import has_content
from i2vcli.errors import I2VError, UsageError
from i2vcli.files import Content, cache_folder, in_pieces, replacing

READ_ONLY = "is read-only"


@dataclass(frozen=True)
class Origin:
    """What an output is, and what it is made from."""

    kind: str
    path: Path  # Of the video; without one, of the graph or the tracks.
    digest: str | None = None  # Of the video's content.

    def continues(self, earlier: Origin) -> bool:
        """Whether this is the same output of the same input, which may have moved or grown."""
        if self.kind != earlier.kind:
            return False
        same_place = self.path.resolve() == earlier.path.resolve()
        if not (self.digest and earlier.digest):
            return same_place
        same_content = self.digest == earlier.digest or has_content(self.path, earlier.digest)
        return same_content and (same_place or not has_content(earlier.path, earlier.digest))


class _Record(msgspec.Struct):
    kind: str
    path: bytes
    digest: str | None
    contents: list[str]  # Hashes of the output and of the one before it, in case of a crash.


def _record_file(output: Path) -> Path:
    name = hashlib.sha256(os.fsencode(output.resolve())).hexdigest()[:32]
    return cache_folder() / "written" / name


def _hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None


class Output:
    """A file that may be written."""

    def __init__(self, path: Path, origin: Origin, is_own: bool = False) -> None:
        self.path, self.origin, self._is_own, self._stamp = path, origin, is_own, _stamp(path)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Gives a scratch file, which becomes the output if the block ends well."""
        with replacing(self.path) as scratch:
            yield scratch
            if _stamp(self.path) not in (None, self._stamp):
                raise I2VError(f"{self.path}: another program wrote it meanwhile. Run this again.")
            if scratch.is_file():
                self._record(scratch)

    def write(self, content: Content) -> None:
        with self.writing() as scratch, scratch.open("wb") as file:
            file.writelines(in_pieces(content))

    def _record(self, scratch: Path) -> None:
        origin, file = self.origin, _record_file(self.path)
        with suppress(OSError):  # Without a record, the file is only safer.
            files = [scratch, self.path] if self._is_own else [scratch]
            place = os.fsencode(origin.path.resolve())
            record = _Record(origin.kind, place, origin.digest, list(map(_hash, files)))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(record))


def numbered(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """The names that i2v tries in turn: NAME, NAME-2, NAME-3 and so on."""
    yield folder / f"{stem}{suffix}"
    yield from (folder / f"{stem}-{number}{suffix}" for number in count(2))


def _is_read_only(file: Path) -> bool:
    return not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK))


class OutputGuard:
    """Hands out the outputs of one call, before any work is done.

    `force` allows any file but an input. `recognise` gives the origin of a file that says so
    itself, as a graph does. It is asked where the cache has no record.
    """

    def __init__(
        self,
        inputs: Iterable[Path],
        *,
        force: bool = False,
        recognise: Callable[[Path], Origin | None] = lambda _: None,
    ) -> None:
        self.force, self.recognise = force, recognise
        self._uses = {_identity(path): "an input" for path in inputs}

    def named(self, path: Path, origin: Origin) -> Output:
        """For a name that the user gave: that file, or an error."""
        objection = self._objection(path, origin)
        self._check(path, objection)
        return self._claim(path, origin, is_own=not objection)

    def check_addition(self, path: Path) -> None:
        """For a user's file that the command adds to, and takes nothing from."""
        self._check(path, READ_ONLY if path.is_file() and _is_read_only(path) else None)

    def _check(self, path: Path, objection: str | None) -> None:
        if path.is_dir():
            raise UsageError(f"{path}: is a folder. Name a file to write.")
        if use := self._use_of(path):
            raise UsageError(f"{path}: is also {use}. Choose another output.")
        if objection and not self.force:
            raise UsageError(f"{path}: {objection}. Choose another output, or add --force.")

    def chosen(self, folder: Path, stem: str, suffix: str, origin: Origin) -> Output:
        """For a name of i2v's own choice: the first of NAME, NAME-2 and so on that is free."""
        spare = None
        for path in numbered(folder, stem, suffix):
            if self._use_of(path) or path.is_dir():
                continue
            if not os.path.lexists(path):
                break
            if not self._objection(path, origin):
                return self._claim(path, origin, is_own=True)
            # Forcing a batch to be redone must not cost the graph of another video.
            other = self.recognise(path) if self.force else None
            if self.force and (other is None or origin.continues(other)):
                spare = spare or path
        return self._claim(spare or path, origin, is_own=False)

    def _claim(self, path: Path, origin: Origin, *, is_own: bool) -> Output:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (path.exists() or (folder.is_dir() and os.access(folder, os.W_OK))):
            raise I2VError(f"{path}: cannot write in {folder}. Try another place.")
        self._uses[_identity(path)] = "another output"
        return Output(path, origin, is_own and path.is_file())

    def _use_of(self, path: Path) -> str | None:
        is_frame = path.is_file() and path.suffix != ".json"
        return self._uses.get(_identity(path)) or (
            self._uses.get(_identity(path.parent)) if is_frame else None
        )

    def _objection(self, path: Path, origin: Origin) -> str | None:
        """Why the file must stay, if it must."""
        if not path.is_file():  # It is new, or a device or a pipe.
            return None
        if _is_read_only(path):
            return READ_ONLY
        if not path.stat().st_size:
            return None
        try:
            record = msgspec.json.decode(_record_file(path).read_bytes(), type=_Record)
        except OSError, msgspec.MsgspecError:
            earlier = self.recognise(path)
        else:
            if _hash(path) not in record.contents:
                return "has been changed since i2v wrote it"
            earlier = Origin(record.kind, Path(os.fsdecode(record.path)), record.digest)
        if earlier is None:
            return "exists, and i2v did not write it"
        return None if origin.continues(earlier) else "holds i2v's output for another input"


def _identity(path: Path) -> object:
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()
