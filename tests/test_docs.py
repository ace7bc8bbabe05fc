"""The manual's commands work as they are written."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from i2vcli.cli.main import app
from i2vcli.datasets.labels import read_labels
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.run import Pipeline

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(pages=PAGES):
    return [b for page in pages for b in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.S)]


def commands(text):
    return [
        shlex.split(line, comments=True)[1:]
        for line in text.splitlines()
        if line.startswith("i2v ")
    ]


def test_the_commands_on_the_example_clip_run(i2v, write):
    shutil.copytree(ROOT / "examples", "examples")
    done = []
    for kind, text in blocks():
        if kind == "yaml" and text.startswith("# file: "):
            write(text.split()[2], text)
        elif kind == "python":
            exec(text, {})
        for command in commands(text) if kind == "sh" else ():
            if command not in done:
                done.append(command)
                result = i2v(*command)
                assert result.code == 0 and "Nothing matches" not in result.err, (command, result)
    assert any(Path("together").glob("*leave-together*.mp4"))
    assert Pipeline("people.yaml").settings.tracker_options


def test_the_other_commands_use_real_flags():
    group = typer.main.get_command(app)
    listed = [command for kind, text in blocks() if kind == "bash" for command in commands(text)]
    for name, *arguments in listed:
        group.commands[name].make_context(name, arguments)
    assert len(listed) > 15


def test_the_sample_files_load(write):
    (_, graph), (_, labels), _ = blocks([ROOT / "docs" / "formats.md"])
    assert SceneGraph.model_validate(json.loads(graph)).find("person enter door")
    assert read_labels(write("labels.yaml", labels))[0][0].relations == [(0, "push", 1)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [title.lower().replace(" ", "-") for title in titles]
