from pathlib import Path

import pytest
from painter import SEEN
from scenes import BLUE, RED, film

import i2vcli


@pytest.fixture(autouse=True)
def painter(blocks, install):
    install("embedders", "painter", "painter:Painter")
    Path("i2v.yaml").write_text("infer: {detector: blocks, embedder: painter, views_per_s: 6}\n")
    SEEN.clear()


@pytest.fixture
def apart():
    """Red is object 1 and blue is object 2. They never come near."""
    return film(Path("apart.mp4"), lambda n: [(RED, 20 + n // 2, 90), (BLUE, 330, 90)], frames=100)


@pytest.fixture
def chameleon():
    """One block, with given tracks. It is red for three seconds, and then blue for three."""
    film(Path("chameleon.mp4"), lambda n: [(RED if n < 75 else BLUE, 20 + 2 * n, 90)], frames=150)
    rows = [(n, 1, "person", [20 + 2 * n, 90, 50 + 2 * n, 150]) for n in range(150)]
    return Path("chameleon.mp4"), i2vcli.SceneGraph.from_boxes(rows, 400, 240, 25)
