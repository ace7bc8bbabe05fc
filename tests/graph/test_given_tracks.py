"""Tracks as other programs write them: each is read rightly, or refused with its cause."""

import logging
from pathlib import Path

import numpy as np
import pytest
from scenes import film

import i2vcli
from i2vcli.errors import I2VError
from i2vcli.tracks.sources import read_one


@pytest.fixture
def told(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("i2v"), "propagate", True)
    caplog.set_level(logging.INFO, "i2v")
    return caplog


@pytest.mark.parametrize(
    "text",
    [
        "id,frame,left,top,width,height\n4,2,11,21,30,60",
        "Frame;Track ID;X1;Y1;X2;Y2\n2;4;11,0;21;41;81",
        "# <frame>, <id>, <bb_left>, <bb_top>, <bb_width>, <bb_height>, <conf>, <x>, <y>, <z>\n"
        "2,4,11,21,30,60,1,7,8,0",
        "x_min,y_min,x_max,y_max,class_id,confidence,tracker_id,class_name,frame_index\n"
        "11,21,41,81,7,0.5,4,Person,2",
        ",frame,id,cx,cy,w,h\n0,2,4,26,51,30,60",
        "2.0e+00,4.0e+00,1.1e+01,2.1e+01,3.0e+01,6.0e+01,8.0e-01,-1.0e+00",
        "2 4 11 21 30 60 0 0 -1",
        "2,4,11,21,30,60,0.9,1,-1",
        "2,-1,5,5,5,5,0.6\n2,-1,9,9,5,5,0.6\n2,4,11,21,30,60,0",
    ],
)
def test_one_box_in_many_spellings(write, text):
    (track,) = read_one(write("t.csv", text)).objects
    assert (track.id, track.label, track.frames) == (4, "person", (1, 2))
    assert track.boxes.tolist() == [[10, 20, 40, 80]]


@pytest.mark.parametrize(
    ("tails", "labels", "word"),
    [
        (["0.87,2,-1", "0.87,7,-1"], ["car", "truck"], "COCO"),
        (["0.87,0,-1", "0.87,2,-1"], ["person", "car"], "COCO"),
        (["1,1,0.5", "1,3,1"], ["pedestrian", "car"], "MOT16"),
        (["0.9,a;b", "0.9,c\td"], ["a;b", "c d"], ""),
        (["0.9,Fork_Lift", '0.9,"pallet, wooden"'], ["fork lift", "pallet, wooden"], ""),
    ],
)
def test_class_numbers_are_named_and_the_choice_is_stated(write, told, tails, labels, word):
    text = "".join(f"1,{id},9,9,9,9,{tail}\n" for id, tail in enumerate(tails))
    assert [track.label for track in read_one(write("t.txt", text)).objects] == labels
    assert word in told.text


@pytest.mark.parametrize("first", [0, 1])
def test_a_track_takes_its_commonest_class_from_wherever_the_list_counts(write, first):
    write("labels.txt", "person\nbicycle\ncar\n")
    text = "".join(f"{n + 1},1,9,9,9,9,0.8,{first + own},-1\n" for n, own in enumerate([0, 2, 2]))
    assert read_one(write("t.txt", text)).objects[0].label == "car"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frame,left,top,width,height,conf\n1,1,1,5,5,1", 'no "id" column'),
        ("1,1,0.1,0.1,0.2,0.4", "fractions"),
        ("1,1,1,1,9,9\n19000000,1,1,1,9,9", "skip over"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(write, text, cause):
    with pytest.raises(I2VError, match=cause):
        read_one(write("t.txt", text))


def test_what_is_left_out_or_assumed_is_stated(i2v, write):
    told = i2v(
        "infer", "--tracks", write("t.txt", "1,-1,1,1,9,9,1\n1,1,1,1,9,9,1\n1,2,1,1,9,9,0")
    ).err
    assert "1 rows with id -1" in told and "1 rows that the flag 0" in told
    assert "Assuming 30 frames a second, and a picture of 9 × 9" in told


def test_tracks_for_another_size_are_scaled_or_refused(i2v, write):
    film("a.mp4", lambda frame: [], 3)
    write("t.txt", "1,1,601,101,50,120")
    assert "lie outside its 400 × 240" in i2v("infer", "a.mp4", "--tracks", "t.txt").err
    write("seqinfo.ini", "[Sequence]\nimWidth=800\nimHeight=480")
    assert i2vcli.infer("a.mp4", tracks="t.txt").objects[0].boxes.tolist() == [[300, 50, 325, 110]]


def test_cvat_for_video(write):
    box = '<box frame="{}" outside="{}" xtl="10" ytl="20" xbr="40" ybr="80"/>'
    size = "<meta><original_size><width>64</width><height>99</height></original_size></meta>"
    track = f'<track id="3" label="Dog">{box.format(1, 0)}{box.format(2, 1)}</track>'
    (dog,) = read_one(write("a.xml", f"<annotations>{size}{track}</annotations>")).objects
    assert (dog.id, dog.label, dog.frames) == (3, "dog", (1, 2))
    np.testing.assert_equal(dog.boxes, [[10, 20, 40, 80]])


def test_mot20_forgives_a_box_on_a_pram(write):
    for name in ("MOT17-01", "MOT20-01"):
        write(f"truth/{name}/gt/gt.txt", "1,1,1,1,9,9,1,1,1\n1,2,50,50,9,9,0,6,1")
        write(f"found/{name}.txt", "1,1,1,1,9,9\n1,2,50,50,9,9")
    scores = i2vcli.evaluate_tracking(Path("found"), "truth")
    assert (scores["MOT17-01"]["MOTA"], scores["MOT20-01"]["MOTA"]) == (0, 100)


def test_fragments_are_joined_on_request_and_strangers_are_not():
    rows = [(n, 1 + (n > 50), "person", [n, 0, n + 40, 100]) for n in range(100) if abs(n - 50) > 4]
    rows += [(n, 3, "person", [300, 0, 340, 100]) for n in range(48, 100)]
    given = i2vcli.SceneGraph.from_boxes(rows, 400, 240, 25)
    assert len(i2vcli.infer(tracks=given).objects) == 3
    whole, other = i2vcli.infer(tracks=given, join_tracks=True).objects
    assert (whole.frames, other.id, whole.boxes[50, 0]) == ((0, 100), 3, 50)
