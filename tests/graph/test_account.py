import pytest
from scenes import actor, scene

from i2vcli.graph.account import by_importance, description, headlines, sentence
from i2vcli.graph.grammar import third_person
from i2vcli.graph.model import Relation


def relation(subject, predicate, other=None, score=0.8):
    when = {"frames": (0, 100), "seconds": (0, 4), "kind": "static"}
    return Relation(subject=subject, predicate=predicate, object=other, score=score, **when)


@pytest.fixture
def graph():
    graph = scene(
        actor((300, 500), size=(120, 300)),
        actor((400, 500), label="sports ball", size=(30, 30)),
        actor((900, 100), label="bird", size=(20, 20)),
        actor((900, 600), label="car", size=(300, 100)),
        actor((1100, 300), size=(10, 25)),
    )
    graph.objects[0].attributes = {"top": "red", "carries": "backpack"}
    graph.objects[3].attributes = {"colour": "blue"}
    graph.relations = [
        relation(1, "stand", score=0.99),
        relation(5, "play guitar", score=0.9),
        relation(1, "juggle", 2, 0.7),
    ]
    return graph


@pytest.mark.parametrize(
    "pair",
    [
        "carry/carries",
        "play guitar/plays guitar",
        "pass/passes",
        "push/pushes",
        "do yoga/does yoga",
        "tattoo/tattoos",
        "sing/sings",
        "feed/feeds",
        "swing/swings",
        "next to/is next to",
        "ridden by/is ridden by",
        "loitering/is loitering",
        "enters/enters",
    ],
)
def test_third_person(pair):
    assert third_person(pair.split("/")[0]) == pair.split("/")[1]


def test_the_main_event_is_an_action_of_something_large(graph):
    first = by_importance(graph)[0]
    assert sentence(first, graph.labels_by_id()) == "person 1 juggles sports ball 2"
    assert description(graph.objects[0]) == "person 1 (wears red top; carries backpack)"


@pytest.mark.parametrize(
    ("count", "predicate", "expected"),
    [
        (1, "dance", "person 1 dances"),
        (2, "waiting", "person 1 and person 2 are waiting"),
        (4, "dance", "person 1 and 3 others dance"),
    ],
)
def test_what_several_do_is_said_once(count, predicate, expected):
    graph = scene(*[actor((300, 500))] * count)
    graph.relations = [relation(id, predicate) for id in range(1, count + 1)] * 2
    assert headlines(graph) == [expected]


def test_one_moves_away_from_another(graph):
    assert sentence(relation(1, "move away", 4), graph.labels_by_id()).endswith("away from car 4")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("bird", [(3, "in view")]),
        ("animal", [(3, "in view")]),
        ("blue car", [(4, "in view")]),
        ("red car", []),
        ("person * ball", [(1, "juggle")]),
        ("creature juggles plaything", [(1, "juggle")]),
        ("person carry bag", [(1, "carry backpack")]),
        ("* wear red top", [(1, "wear red top")]),
        ("person * instrument", [(5, "play guitar")]),
        ("person play", [(5, "play guitar")]),
        ("*", [(1, "stand"), (5, "play guitar"), (1, "juggle")]),
        ("person", [(1, "stand"), (5, "play guitar"), (1, "juggle")]),
    ],
)
def test_queries_know_groups_attributes_and_objects_without_relations(graph, pattern, expected):
    assert [(found.subject, found.predicate) for found in graph.find(pattern)] == expected
