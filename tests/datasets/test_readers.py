import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import RED, film
from scipy.io import savemat

from i2vcli.datasets.classes import choose_classes, lined_up, naming, read_label_map
from i2vcli.datasets.footage import plan_clips, sample_footage
from i2vcli.datasets.labels import check_pictures, read_annotations
from i2vcli.datasets.pixels import pixels_of
from i2vcli.errors import I2VError
from i2vcli.pictures import Faults, LabelledPicture


def picture(path, mode="RGB", **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (100, 50), (200, 40, 40)).convert(mode).save(path, **options)


def read(path, split="train"):
    faults = Faults()
    return check_pictures(read_annotations(Path(path), split), None, faults), faults


def box(x1, y1, x2, y2):
    return f"<bndbox><xmin>{x1}</xmin><ymin>{y1}</ymin><xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox>"


def test_voc_with_decimals_zeros_parts_and_a_wrong_size(write):
    picture("voc/JPEGImages/a.JPG")
    write("voc/ImageSets/Main/train.txt", "a\r\n\r\n")
    objects = (
        f"<object><name>Person</name><part><name>hand</name>{box(1, 1, 5, 5)}</part>"
        f"{box(0, 0, 20.5, 30)}</object>"
        f"<object><name>dog</name><difficult>1</difficult>{box(11, 11, 40, 40)}</object>"
        f"<object><name>dog</name>{box(30, 9, 30, 20)}</object>"
    )
    size = "<size><width>0</width><height>7</height></size>"
    write(
        "voc/Annotations/a.xml",
        f"<annotation><filename>old.png</filename>{size}{objects}</annotation>",
    )
    for path in ("voc", "voc/ImageSets/Main/train.txt", "voc/Annotations"):
        (one,), faults = read(path)
        assert (one.labels, one.boxes.tolist()) == (["person"], [[0, 0, 20.5, 30]])
        assert one.ignored == [("dog", (10, 10, 40, 40))] and one.size == (100, 50)
        assert faults == {"empty or reversed boxes": 1}
    write("voc/Annotations/a.xml", "<annotation>\n<object>")
    with pytest.raises(I2VError, match=r"a\.xml:2: not valid XML"):
        read("voc")


def test_coco_with_gaps_in_its_ids_crowds_and_an_empty_picture(write):
    picture("coco/val2017/a.jpg")
    picture("coco/val2017/b.jpg")
    rows = [(90, 0), (3, 1), (4, 0)]
    data = {
        "images": [{"id": 17, "file_name": "a.jpg"}, {"id": 5, "file_name": "b.jpg"}],
        "categories": [{"id": 3, "name": "car"}, {"id": 90, "name": "toothbrush"}],
        "annotations": [
            {"image_id": 17, "category_id": label, "bbox": [1, 2, 10, 20], "iscrowd": crowd}
            for label, crowd in rows
        ],
    }
    write("coco/annotations/instances_val2017.json", json.dumps(data))
    (first, second), faults = read("coco", "val")
    assert (first.labels, first.boxes.tolist()) == (["toothbrush"], [[1, 2, 11, 22]])
    assert first.ignored == [("car", (1, 2, 11, 22))] and second.labels == []
    assert faults == {"objects without a known label": 1}


@pytest.mark.parametrize(
    "row",
    ["1 0.3 0.5 0.2 0.4", "1\t0,3\t0,5\t0,2\t0,4\r\n", "1,0.3,0.5,0.2,0.4", "1 .2 .3 .4 .5 .3 .7"],
)
def test_yolo_rows_and_polygons(write, row):
    picture("yolo/train/images/a.png")
    write("yolo/train/labels/a.txt", row)
    write("yolo/data.yaml", "path: /elsewhere\ntrain: ../train/images\nnames: [cat, dog]")
    (one,), _ = read("yolo")
    assert one.labels == ["dog"] and one.boxes.round(6).tolist() == [[20, 15, 40, 35]]
    write("yolo/train/labels/a.txt", "\n1 30 25 20 20")
    with pytest.raises(I2VError, match=r"a\.txt:2: .*fractions"):
        read("yolo")


def test_youtube_objects():
    picture("yto/car/00000007.jpg")
    Path("yto/GroundTruth/car").mkdir(parents=True)
    rows = np.array([[("car00000007", np.array([[11, 6, 30, 40]]))]], [("im", "O"), ("boxes", "O")])
    savemat("yto/GroundTruth/car/bb_gtTest_car.mat", {"bb_gtTest": rows})
    (one,), _ = read("yto", "val")
    assert (one.labels, one.boxes.tolist()) == (["car"], [[10, 5, 30, 40]])


@pytest.mark.parametrize(
    ("name", "mode"), [("a.jpg", "L"), ("a.jpg", "CMYK"), ("a.png", "RGBA"), ("a.png", "P")]
)
def test_every_kind_of_picture_becomes_rgb(name, mode):
    picture(name, mode)
    (one,) = check_pictures([LabelledPicture(name)], None, Faults())
    expected = np.array(Image.open(name).convert("RGB"))
    assert np.abs(pixels_of(one) - expected.astype(int)).max() <= 3


def test_a_picture_is_turned_by_exif_unless_its_labels_were_drawn_unturned():
    exif = Image.Exif()
    exif[0x0112] = 6
    picture("a.jpg", exif=exif)
    labelled = [LabelledPicture("a.jpg", stated_size=size) for size in (None, (50, 100), (100, 50))]
    shapes = [pixels_of(one).shape[:2] for one in check_pictures(labelled, None, Faults())]
    assert shapes == [(100, 50), (100, 50), (50, 100)]


def test_classes_line_up_by_name_usual_name_and_map(write):
    things = [(label, (0, 0, 9, 9)) for label in ("Aeroplane", "chap", "tree")]
    labelled, faults = [LabelledPicture("a", objects=things)], Faults()
    label_map = read_label_map(write("map.yaml", "Person: chap, bloke\nairplane:"))
    classes = choose_classes(labelled, None, label_map)
    (one,) = lined_up(labelled, naming(classes, label_map), faults)
    assert [label for label, _ in one.objects] == ["airplane", "person"]
    assert faults == {"objects of other classes": 1}
    with pytest.raises(I2VError, match=r'no "tre"\. Did you mean "tree"'):
        choose_classes(labelled, ["tre"], {})
    with pytest.raises(I2VError, match=r'map\.yaml:2: "chap" already means "a"'):
        read_label_map(write("map.yaml", "a: [chap]\nb: [chap]"))


def test_footage_is_sampled_by_time_and_its_flow_follows_the_picture():
    clips = [
        Path(film(f"{fps}.mp4", lambda _: [(RED, 9, 9)], 2 * fps, fps, pan=4)) for fps in (10, 30)
    ]
    footage = sample_footage(plan_clips(clips, None, 0, np.inf, 99), 2, 240, with_previous=True)
    assert [frame.index for frame in footage.frames] == [0, 5, 10, 15, 0, 15, 30, 45]
    moved = np.median(footage.frames[2].flow().reshape(-1, 2), axis=0) * (400, 240)
    assert moved == pytest.approx([-4, 0], abs=0.4)


def test_long_footage_is_sampled_in_clips_from_all_over():
    clip = Path(film("a.mp4", lambda _: [], frames=80, fps=1))
    assert [piece.start_s for piece in plan_clips([clip], None, 0, np.inf, 16)] == [16, 56]
