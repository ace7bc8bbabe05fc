from pathlib import Path

import numpy as np
import pytest
from scenes import BLUE, GREEN, RED, backdrop, film, passing, said, write_video

import i2vcli
from i2v_plugins.embedders.image_text.embedder import SHIPPED_PHRASES
from i2v_plugins.embedders.image_text.phrases import read_phrases
from i2vcli.facts.objects import Objects
from i2vcli.graph.model import Relation
from i2vcli.pipeline.salience import split_salient
from i2vcli.rcb.loading import load_rules
from i2vcli.recognition.captions import all_captions

BLUSH = "actions: {person: {blush: glowing red!, sulk: feeling blue!}}"


def given(blocks, labels, frames=100):
    """A film of these blocks, and their true tracks."""
    rows = [
        (n, id, label, [x, y, x + 30, y + 60])
        for n in range(frames)
        for id, (label, (_, x, y)) in enumerate(zip(labels, blocks(n), strict=True), start=1)
    ]
    tracks = i2vcli.SceneGraph.from_boxes(rows, 400, 240, 25)
    return {"video": film(Path("given.mp4"), blocks, frames), "tracks": tracks}


def of_verb(graph, verb):
    return [one for one in said(graph) if one[1].startswith(verb)]


def test_each_object_gets_the_action_that_its_own_pixels_show(apart, write):
    graph = i2vcli.infer(apart, rules=write("r.yaml", BLUSH))
    assert of_verb(graph, ("blush", "sulk")) == [(1, "blush", None), (2, "sulk", None)]
    assert [track.label for track in graph.objects] == ["person", "person"]


def test_actions_have_spans_that_a_sequence_can_use(chameleon, write):
    rules = write(
        "r.yaml", f"{BLUSH}\nrules: [{{infer: cool, sequence: [blush, sulk], max_gap: 1s}}]"
    )
    graph = i2vcli.infer(chameleon[0], tracks=chameleon[1], rules=rules)
    (blush,), (sulk,), (_,) = (graph.find(f"* {verb} *") for verb in ("blush", "sulk", "cool"))
    assert [*blush.seconds, *sulk.seconds] == pytest.approx([0, 3, 3, 6], abs=0.6)


def test_the_thing_is_the_object_if_it_has_a_track_and_else_in_the_predicate(write):
    rules = write("r.yaml", "actions: {person: {polish (vase): rubbing something red!}}")
    near, far = ([(RED, 60, 90), (GREEN, x, 110)] for x in (92, 300))
    for blocks, expected in ((near, (1, "polish", 2)), (far, (1, "polish vase", None))):
        graph = i2vcli.infer(**given(lambda n, b=blocks: b, ["person", "vase"]), rules=rules)
        assert of_verb(graph, "polish") == [expected]
        assert not of_verb(graph, "next to") and len(graph.find("person polish vase")) >= 1


@pytest.mark.parametrize(("speed", "expected"), [(0.6, (1, "shove", 2)), (-0.6, (2, "shove", 1))])
def test_the_one_who_advances_is_the_subject_and_a_bystander_is_left_out(write, speed, expected):
    rules = write("r.yaml", "actions: {person: {shove (person): seeing red!}}")

    def blocks(n):
        return [(RED, 100 + speed * n, 90), (RED, 134 + speed * n, 90), (BLUE, 350, 90)]

    graph = i2vcli.infer(**given(blocks, ["person"] * 3), rules=rules)
    assert of_verb(graph, "shove") == [expected]


def test_the_family_is_said_where_no_member_is_sure(apart, write):
    family = "actions: {person: {glow: {a: a red!, b: b red!, c: c red!, d: d blue!}}}"
    graph = i2vcli.infer(apart, rules=write("r.yaml", family))
    assert {(1, "glow", None), (2, "d", None)} <= set(said(graph))
    assert (2, "glow", None) not in said(graph) and len(graph.find("person glow")) == 2


def test_only_the_kind_that_can_do_it_does(write):
    rules = write("r.yaml", "actions: {dog: {blush: glowing red!}}")
    scene = given(lambda n: [(RED, 40, 90), (RED, 300, 90)], ["person", "dog"])
    assert of_verb(i2vcli.infer(**scene, rules=rules), "blush") == [(2, "blush", None)]


def test_where_nothing_is_tracked_the_scene_is_described(i2v, write):
    picture = (backdrop(0, 400) / 500 + 0.55) * GREEN
    video = write_video(Path("lawn.mp4"), [picture.astype(np.uint8)] * 50)
    rules = write("r.yaml", "actions: {scene: {show moss: all green!}}")
    assert (
        "the scene shows moss"
        in i2v(
            "infer",
            video,
            "--rules",
            rules,
            "--tracks",
            write("none.json", i2vcli.SceneGraph.from_boxes([], 400, 240, 25).model_dump_json()),
        ).err
    )


@pytest.mark.parametrize(("arrives", "is_described"), [(75, False), (275, True)])
def test_a_place_is_not_described_just_before_someone_comes(write, arrives, is_described):
    picture = (backdrop(0, 400) / 500 + 0.55) * GREEN
    video = write_video(Path("lawn.mp4"), [picture.astype(np.uint8)] * 300)
    rows = [(n, 1, "person", [40, 90, 70, 150]) for n in range(arrives, arrives + 25)]
    tracks = i2vcli.SceneGraph.from_boxes(rows, 400, 240, 25)
    rules = write("r.yaml", "actions: {scene: {show moss: all green!}}")
    graph = i2vcli.infer(video, tracks=tracks, rules=rules)
    assert any(one.seconds[0] < 3 for one in graph.find("show moss")) == is_described


def test_attributes_come_from_rule_files(apart, write):
    rules = write(
        "r.yaml", "attributes: {person: {coat: {looks: in $value!, values: [red, blue]}}}"
    )
    graph = i2vcli.infer(apart, rules=rules)
    assert [track.attributes for track in graph.objects] == [{"coat": "red"}, {"coat": "blue"}]
    assert [relation.subject for relation in graph.find("person * blue coat")] == [2]


def test_an_action_can_be_switched_off(apart, write):
    graph = i2vcli.infer(apart, rules=[write("r.yaml", BLUSH), write("s.yaml", "disable: [sulk]")])
    assert of_verb(graph, ("blush", "sulk")) == [(1, "blush", None)]


def test_a_mistake_in_an_action_is_named_with_its_line(i2v, write):
    result = i2v("rules", "check", write("r.yaml", "actions:\n  person:\n    blush:\n"))
    assert result.code and 'r.yaml:3: "blush" needs a caption' in result.err


def test_every_shipped_caption_has_its_embedding():
    """If not, run scripts/embed_words.py."""
    assert all_captions(load_rules()) == read_phrases(SHIPPED_PHRASES).keys()


def test_no_shipped_word_tells_sex_age_or_origin():
    base = load_rules()
    said_of_people = {*base.labels, *(v for one in base.attributes.values() for v in one.phrases)}
    assert not said_of_people & {"man", "woman", "boy", "girl", "child", "baby", "old", "young"}


@pytest.mark.parametrize(("veto", "count"), [("larger", 1), ("next to", 0)])
def test_a_brief_action_has_its_moment_and_a_fact_can_rule_it_out(write, veto, count):
    jab = f"jab (person): {{looks: glowing red!, unless: {veto}}}"
    family = f"bother (each other): {{brief: true, lean: glowing green!, {jab}}}"
    rules = write("r.yaml", f"actions: {{person: {{nothing: feeling blue!, {family}}}}}")

    def blocks(n):
        return [(RED if 40 < n < 70 else BLUE, 100, 90), (BLUE, 138, 90)]

    found = i2vcli.infer(**given(blocks, ["person"] * 2, 110), rules=rules).find("* jab *")
    spans = [one.seconds for one in found if one.object]
    assert spans == [pytest.approx((1.6, 2.8), abs=0.4)] * count


def test_a_lasting_action_outdoes_an_unsure_one_unless_that_is_brief():
    rules = load_rules([])
    by_name = {entry.name: entry for entry in rules.entries.values()}
    names = {
        "person fight with (each other)": 0.65,
        "person punch (person)": 0.6,
        "person dance": 0.6,
    }
    entries = [by_name[name] for name in names]
    when = {"frames": (0, 100), "seconds": (0, 4), "kind": "static"}
    found = [
        Relation(subject=1, predicate=entry.rule.infer, object=None, score=score, **when)
        for entry, score in zip(entries, names.values(), strict=True)
    ]
    shown, _ = split_salient(found, entries, Objects(passing()))
    assert [one.predicate for one in shown] == ["fight with", "punch"]


@pytest.mark.parametrize(("pan", "expected"), [(0, ["dance", "walk"]), (200, ["dance"])])
def test_under_a_moving_camera_boxes_must_be_sure_to_stand_beside_an_action(pan, expected):
    by_name = {entry.name: entry for entry in load_rules([]).entries.values()}
    entries = [by_name["person dance"], by_name["walk along"]]
    when = {"frames": (0, 25), "seconds": (0, 1), "kind": "static", "score": 0.7}
    found = [
        Relation(subject=id, predicate=entry.rule.infer, object=None, **when)
        for id, entry in enumerate(entries, 1)
    ]
    shown, aside = split_salient(found, entries, Objects(passing(pan=pan)))
    assert [one.predicate for one in shown] == expected and len(shown + aside) == 2


def test_an_action_with_its_familys_verb_is_still_said_of_the_pair(write):
    rules = write("r.yaml", "actions: {person: {polish: {polish (vase): rubbing something red!}}}")
    scene = given(lambda n: [(RED, 60, 90), (GREEN, 92, 110)], ["person", "vase"])
    assert of_verb(i2vcli.infer(**scene, rules=rules), "polish") == [(1, "polish", 2)]


def test_what_happens_behind_the_main_event_is_set_aside_but_kept(write):
    def scene(n):
        return [(RED, 40, 90), (BLUE, 200 + n, 90)]

    shot = given(scene, ["person"] * 2)
    shot["tracks"].objects[1].boxes[:, :2] += [12, 24]  # It is further off.
    assert "walk" in {one.predicate for one in i2vcli.infer(**shot).relations}
    graph = i2vcli.infer(**shot, rules=write("r.yaml", "actions: {person: {blush: glowing red!}}"))
    assert [one.predicate for one in graph.relations] == ["blush"] and graph.find("person walk")
