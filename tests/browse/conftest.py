import numpy as np
import pytest
from scenes import RED, film

import i2vcli
from i2vcli.graph.model import Because, Evidence, Relation, SceneGraph

NASTY = '=1+1</script><img src=x onerror="document.title=1">\n\\N --> &lt;'


@pytest.fixture
def nasty():
    return NASTY


@pytest.fixture
def graph():
    """Four seconds, stored as a.graph.json beside its video."""
    film("a.mp4", lambda frame: [(RED, 40 + 2 * frame, 80)], frames=100)
    labels = {1: "person", 2: "sports ball", 3: "bicycle", 4: "x"}
    rows = [
        (frame, id, label, np.array([40, 80, 70, 140]) + [2 * frame + 40 * (id - 1), 0] * 2)
        for id, label in labels.items()
        for frame in range(100)
        if (id, frame) != (3, 50)
    ]
    made = SceneGraph.from_boxes(rows, 400, 240, 25)
    made.video.path, made.objects[3].label = "a.mp4", NASTY

    def relation(subject, predicate, other, start, end, score, **more):
        frames = (25 * start, 25 * end)
        because = Because(
            rule=predicate, steps=[Evidence(fact="coming up", frames=frames, score=score)]
        )
        about = {"subject": subject, "predicate": predicate, "object": other, "kind": "dynamic"}
        return Relation(
            **about, frames=frames, seconds=(start, end), score=score, because=because, **more
        )

    made.relations = [
        relation(1, "walk past", 2, 0, 2, 0.9),
        relation(3, "move with", 1, 1, 4, 0.6, symmetric=True),
        relation(1, "enter", None, 2, 3, 0.7, zone="back door"),
        relation(4, NASTY, 2, 3, 4, 0.5),
    ]
    i2vcli.write_graph(made, "a.graph.json")
    return made
