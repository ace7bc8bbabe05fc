from dataclasses import dataclass
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from hypothesis import settings

from i2vcli import registry
from i2vcli.cli.main import main

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def install(monkeypatch):
    def add(kind, name, target):
        monkeypatch.setitem(registry.installed(kind), name, EntryPoint(name, target, f"i2v.{kind}"))

    return add


@pytest.fixture
def blocks(install):
    """Makes the detector of coloured blocks the default, through ./i2v.yaml."""
    install("detectors", "blocks", "scenes:BlockDetector")
    Path("i2v.yaml").write_text("infer:\n  detector: blocks\n  pixels: false\n")


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def i2v(capfd):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Result(ending.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def write():
    def to_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Path(name)

    return to_file


@pytest.fixture
def repository():
    return Path(__file__).parent.parent
