"""Reading users' files, and writing ours so that nothing is lost or half-written."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from natsort import natsorted, ns
from platformdirs import user_cache_path

from i2vcli.errors import I2VError, UsageError

MAX_TEXT_BYTES = 2 << 30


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


def files_in(folder: Path, suffixes: Collection[str], *, deep: bool = False) -> list[Path]:
    """Visible files of these kinds, as a person would order them: 2.jpg before 10.jpg."""
    found = (
        path
        for path in folder.glob("**/*" if deep else "*")
        if path.suffix.lower() in suffixes
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )
    return natsorted(found, alg=ns.PATH | ns.IGNORECASE)


def cache_folder() -> Path:
    return Path(os.environ.get("I2V_CACHE") or user_cache_path("i2v"))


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


def check_outputs(outputs: Collection[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, to write over an input, or where no file can be."""

    def identity(path: Path) -> object:
        return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()

    taken = {identity(path): "an input" for path in inputs}
    for output in outputs:
        if output.is_dir():
            raise UsageError(f"{output}: is a folder. Name a file to write.")
        is_frame = (
            output.is_file() and output.suffix != ".json" and identity(output.parent) in taken
        )
        if use := "an input" if is_frame else taken.get(identity(output)):
            raise UsageError(f"{output}: is also {use}. Choose another output.")
        taken[identity(output)] = "another output"
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not (output.exists() or (folder.is_dir() and os.access(folder, os.W_OK))):
            raise I2VError(f"{output}: cannot write in {folder}. Try another place.")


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


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
