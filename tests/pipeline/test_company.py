"""Who is with whom, and the words for that in users' rules."""

from scenes import actor, gaits, said, scene

import i2vcli

ZONES = """
zones:
  door: [[0, 0], [0.3, 0], [0.3, 1], [0, 1]]
  till: [[0.7, 0], [1, 0], [1, 1], [0.7, 1]]
"""


def test_steps_may_be_in_different_zones(write):
    steps = "[{fact: in zone, zone: door}, {fact: in zone, zone: till}]"
    rules = write("r.yaml", f"{ZONES}rules: [{{infer: shop, sequence: {steps}, max_gap: 5s}}]")
    given = scene(actor((200, 400), (1100, 400)), actor((1100, 650), (200, 650)))
    assert [r.subject for r in i2vcli.infer(tracks=given, rules=rules).find("shop")] == [1]


def test_anyone_takes_a_label(write):
    rules = write(
        "r.yaml", "rules: [{infer: mind, subject: person, while: [{anyone: next to, label: dog}]}]"
    )
    given = scene(
        actor((200, 400)), actor((250, 400), label="dog"), actor((900, 400)), actor((950, 400))
    )
    assert [r.subject for r in i2vcli.infer(tracks=given, rules=rules).find("mind")] == [1]


def test_only_what_comes_or_goes_within_the_video_appears_or_disappears(write):
    rules = write(
        "r.yaml", "rules: [{infer: come, sequence: [appear]}, {infer: go, sequence: [disappear]}]"
    )
    given = scene(actor((200, 400)), actor((900, 400)))
    given.objects[1].frames, given.objects[1].boxes = (50, 100), given.objects[1].boxes[50:100]
    assert said(i2vcli.infer(tracks=given, rules=rules)) == [(2, "come", None), (2, "go", None)]


def test_a_rider_and_their_bicycle_pass_someone_once():
    bicycle = actor((300, 420), (1000, 420), label="bicycle", size=(100, 62))
    graph = i2vcli.infer(tracks=scene(actor((300, 405), (1000, 405)), bicycle, actor((640, 440))))
    assert sorted(said(graph)) == [(1, "pass", 3), (1, "ride", 2)]


def test_a_crowds_pairs_are_kept_but_not_shown():
    graph = i2vcli.infer(tracks=scene(*(actor((100 + 60 * n, 400)) for n in range(12))))
    assert not said(graph) and len(graph.find("stand with")) == 11


def test_motion_gives_gaits():
    walker, runner = actor((100, 200), (500, 200), (500, 200)), actor((50, 650), (1250, 650))
    found = gaits(i2vcli.infer(tracks=scene(walker, runner, seconds=5)))
    assert {(1, "walk"), (1, "stop"), (2, "run")} <= set(found) and (2, "walk") not in found
