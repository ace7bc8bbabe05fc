import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from scenes import BLUE, RED, actor, backdrop, passing, said, scene, write_video

import i2vcli
from i2v_plugins.relations.embedding.features import PooledMap
from i2v_plugins.relations.embedding.model import DEFAULT
from i2v_plugins.relations.embedding.networks import box_masks, embedding_loss
from i2vcli.video.decode import first_picture

WORDS = "person crate inspect ignore west east cross return"


def test_the_loss_is_logistic_in_matched_and_mismatched_pairs():
    loss = embedding_loss(
        torch.tensor([[np.log(3), np.log(3)]]), torch.tensor([[1.0, 0.0]]).double()
    )
    assert loss.item() == pytest.approx(-np.log(0.75) - np.log(0.25))


def test_masks_cover_each_box():
    masks = box_masks(torch.tensor([[[0, 0, 0.5, 1], [0.25, 0.5, 1, 1]]]))[0]
    assert masks.sum(dim=(1, 2)).tolist() == [512, 384] and masks[0, :, :16].all()


def test_pooling_averages_the_map_within_the_box():
    cv2.imwrite("a.png", backdrop(0, 100, 100))
    pooled = PooledMap(lambda pixels: np.array([[[[0, 4], [8, 12]]]], np.float32))
    boxes = np.array([[50, 0, 100, 50], [0, 25, 50, 100]])
    assert pooled.embed(first_picture(Path("a.png")), boxes)[:, 0] == pytest.approx([4, 16 / 3])


def crate_scene(*path):
    return scene(actor(*path), actor((640, 400), label="crate", size=(60, 60)), seconds=2.4)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Knows `west` and `east` from stills, and from two rules, `cross` and `return`."""
    folder, random = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    vectors = (f"{word} {' '.join(map(str, random.normal(size=16)))}\n" for word in WORDS.split())
    (folder / "glove.txt").write_text("".join(vectors))
    pictures = [
        {
            "objects": [
                {"label": "person", "box": [x - 20, 300, x + 20, 400]},
                {"label": "crate", "box": [610, 340, 670, 400]},
            ],
            "relations": [["person", "west" if x < 640 else "east", "crate"]],
        }
        for x in range(405, 880, 10)
    ]
    (folder / "labels.json").write_text(json.dumps({"pictures": pictures}))
    (folder / "rules.yaml").write_text(
        "rules:\n- {infer: cross over, subject: person, sequence: [learned.west, learned.east]}\n"
        "- {infer: return, subject: person, sequence: [learned.east, learned.west]}\n"
    )
    i2vcli.write_graph(crate_scene((420, 400), (860, 400)), folder / "tracks.json")
    given = {
        "images": "labels.json",
        "words": "glove.txt",
        "rules": "rules.yaml",
        "videos": "tracks.json",
    }
    paths = {key: str(folder / name) for key, name in given.items()}
    i2vcli.train_sgg(folder / "first", **paths, steps=200, dynamic_steps=200, batch=64)
    return shutil.move(folder / "first", folder / "moved")


def test_a_moved_run_says_what_it_learned_without_any_rule(trained):
    assert (1, "west", 2) in said(i2vcli.infer(tracks=crate_scene((500, 400)), model=trained))
    assert (1, "west", 2) not in said(i2vcli.infer(tracks=crate_scene((800, 400)), model=trained))


@pytest.mark.parametrize(("path", "meant"), [((480, 800), "cross over"), ((800, 480), "return")])
def test_the_lstm_tells_a_then_b_from_b_then_a(trained, path, meant):
    tracks = crate_scene(*((x, 400) for x in path))
    graph = i2vcli.infer(
        tracks=tracks, model=trained, rules=trained.parent / "rules.yaml", reasoner="lstm"
    )
    assert [(r.subject, r.predicate) for r in graph.relations if r.because.rule == "lstm"] == [
        (1, meant)
    ]


def test_skipped_rules_are_reported_with_their_reason(trained):
    skipped = json.loads((trained / "report.json").read_text())["skipped rules"]
    assert "no " in skipped["walk past 2"] and "not a plain sequence" in skipped["approach"]


def test_a_run_made_with_other_settings_is_never_overwritten(i2v, trained, write):
    before = (trained / "static.safetensors").read_bytes()
    result = i2v("train-sgg", "-o", trained, "--seed", 5)
    assert result.code == 2 and "was made with seed = 0" in result.err
    assert "already run 200" in i2v("train-sgg", "-o", trained, "--steps", 100).err
    assert "steps: 200\n" in (trained / "config.yaml").read_text()
    assert (trained / "static.safetensors").read_bytes() == before
    assert "is not a run" in i2v("train-sgg", "-o", write("full/notes.txt", "").parent).err
    assert "needs labels" in i2v("train-sgg", "-o", "new").err


def test_a_model_that_does_not_fit_says_so(i2v, trained, write):
    i2vcli.write_graph(scene(actor((9, 200), label="dog")), "t.json")
    rules = write("r.yaml", "rules: [{infer: a, while: [learned.juggle]}]")
    printed = i2v("infer", "--tracks", "t.json", "--model", trained, "--rules", rules).err
    assert "trained on none of these labels" in printed and 'not trained on "juggle"' in printed
    assert "holds no trained model" in i2v("infer", "--tracks", "t.json", "--model", ".").err


@pytest.mark.slow
def test_the_model_learns_a_relation_that_only_pixels_reveal(trained, write):
    boxes = {"person": [100, 60, 140, 160], "crate": [160, 100, 220, 160]}

    def picture(seed, colour):
        pixels = backdrop(seed, 320, 240)
        pixels[100:160, 160:220] = colour
        return pixels

    pictures = []
    for seed in range(16):
        cv2.imwrite(f"{seed}.png", picture(seed, (RED, BLUE)[seed % 2])[..., ::-1])
        objects = [{"label": label, "box": box} for label, box in boxes.items()]
        relations = [["person", ("inspect", "ignore")[seed % 2], "crate"]]
        pictures.append({"file": f"{seed}.png", "objects": objects, "relations": relations})
    labels, glove = (
        write("l.json", json.dumps({"pictures": pictures})),
        trained.parent / "glove.txt",
    )
    i2vcli.train_sgg(
        "run",
        images=labels,
        words=str(glove),
        backbone="resnet18.a1_in1k",
        steps=150,
        batch=32,
        dynamic_steps=0,
    )
    tracks = scene(actor((120, 160)), actor((190, 160), label="crate", size=(60, 60)), seconds=1)
    for colour, meant in ((RED, "inspect"), (BLUE, "ignore")):
        video = write_video("v.mp4", [picture(99, colour)] * 25)
        graph = i2vcli.infer(video, tracks=tracks, model="run")
        assert {p for _, p, _ in said(graph)} & {"inspect", "ignore"} == {meant}


def test_a_model_with_all_of_vrds_predicates_works_with_the_shipped_rules():
    graph = i2vcli.infer(tracks=passing(), model=DEFAULT)
    assert graph.find("person pass person")


def test_the_papers_model_reads_a_place_alike_from_both_sides():
    tracks = scene(actor((400, 400)), actor((560, 400)))
    graph = i2vcli.infer(tracks=tracks, reasoner="lstm", all_relations=True)
    scores = {(r.subject, r.predicate): r.score for r in graph.relations}
    assert scores[1, "stand left of"] == pytest.approx(scores[2, "stand right of"], abs=0.01)
    assert scores[1, "stand left of"] > 2 * scores.get((1, "stand right of"), 0)
    assert scores[1, "stand left of"] > scores[1, "stand next to"]
