"""One box, [80, 30, 120, 70] in a picture of 200 by 100, as labelling tools export it."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from i2vcli.datasets.labels import read_labels

ROW = "0 .5 .5 .2 .4"
ULTRALYTICS = {"data.yaml": "names: [person]\ntrain: images", "images/a.jpg": None}


def voc(box=(81, 31, 120, 70), size=(200, 100), more=""):
    sides = "<width>{}</width><height>{}</height>".format(*size)
    corners = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>".format(*box)
    thing = f"<object><name>person</name><bndbox>{corners}</bndbox>{more}</object>"
    return f"<annotation><size>{sides}</size>{thing}</annotation>"


def listed_voc(name):
    return {f"Annotations/{name}.xml": voc(), f"JPEGImages/{name}.jpg": None}


def labelme(kind, points):
    shapes = [{"label": "person", "points": points, "shape_type": kind}]
    shapes.append({"label": "nose", "points": [[5, 5]], "shape_type": "point"})
    return {"a.json": json.dumps({"shapes": shapes, "imagePath": "C:\\x\\a.jpg"}), "a.jpg": None}


def cvat(shape):
    image = f'<image name="a.jpg" width="200" height="100">{shape}<tag label="day"/></image>'
    return {"annotations.xml": f"<annotations>{image}</annotations>", "images/a.jpg": None}


SIDE = 40 / 2**0.5  # Of a square that, turned by 45 degrees, just fills the box.
TURNED = [100 - SIDE / 2, 50 - SIDE / 2, 100 + SIDE / 2, 50 + SIDE / 2]
COCO = {
    "images": [{"id": 1, "file_name": "a.jpg"}],
    "categories": [{"id": 1, "name": "person"}],
    "annotations": [
        {"image_id": 1, "category_id": 1, "bbox": [*TURNED[:2], SIDE, SIDE]}
        | {"attributes": {"rotation": 45}}
    ],
}
ROTATION = "<attributes><attribute><name>rotation</name><value>45</value></attribute></attributes>"
EXPORTS = {
    "yolo score": ULTRALYTICS | {"labels/a.txt": f"{ROW} .93"},
    "yolo id": ULTRALYTICS | {"labels/a.txt": f"{ROW} 37"},
    "yolo score and id": ULTRALYTICS | {"labels/a.txt": f"{ROW} .93 1"},
    "yolo unstated pose": ULTRALYTICS | {"labels/a.txt": ROW + " .45 .4 2" * 4},
    "yolo stated pose": ULTRALYTICS
    | {"labels/a.txt": f"{ROW} .45 .4 .55 .6"}
    | {"data.yaml": "names: [person]\ntrain: images\nkpt_shape: [2, 2]"},
    "yolo polygon and score": ULTRALYTICS | {"labels/a.txt": "0 .4 .3 .6 .3 .6 .7 .4 .6 .93"},
    "yolo polygon, score and id": ULTRALYTICS | {"labels/a.txt": "0 .4 .3 .6 .3 .6 .7 .93 12"},
    "cvat ultralytics": {
        "data.yaml": "names: {0: person}\ntrain: train.txt",
        "train.txt": "data/images/train/a.jpg",
        "images/train/a.jpg": None,
        "labels/train/a.txt": ROW,
    },
    "cvat darknet": {
        "obj.data": "classes = 1\ntrain = data/train.txt\nnames = data/obj.names",
        "obj.names": "person",
        "train.txt": "data/obj_train_data/a.jpg",
        "obj_train_data/a.jpg": None,
        "obj_train_data/a.txt": ROW,
    },
    "cvat coco": {"annotations/instances_default.json": json.dumps(COCO)}
    | {"images/default/a.jpg": None},
    "cvat voc": listed_voc("a")
    | {"ImageSets/Main/default.txt": "a"}
    | {"Annotations/a.xml": voc(np.add(TURNED, [1, 1, 0, 0]), more=ROTATION)},
    "cvat box": cvat(
        '<box label="person" rotation="45" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>'.format(*TURNED)
    ),
    "cvat polygon": cvat('<polygon label="person" points="80,30;120,40;90,70"/>'),
    "cvat ellipse": cvat('<ellipse label="person" cx="100" cy="50" rx="20" ry="20"/>'),
    "labelme rectangle": labelme("rectangle", [[120, 70], [80, 30]]),
    "labelme circle": labelme("circle", [[100, 50], [112, 66]]),
    "voc space": listed_voc("cam 1") | {"ImageSets/Main/train.txt": "cam 1"},
    "voc class list": listed_voc("cam 1") | {"ImageSets/Main/train.txt": "cam 1  -1"},
    "voc folders": listed_voc("a/1") | {"JPEGImages/b/1.jpg": None},
    "voc scaled picture": {"a.xml": voc((161, 61, 240, 140), (400, 200)), "a.jpg": None},
}


def saved(files):
    for name, text in files.items():
        (path := Path("set", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text) if text else cv2.imwrite(str(path), np.zeros((100, 200, 3), np.uint8))
    return read_labels(Path("set"), need_pixels=True)


@pytest.mark.parametrize("export", EXPORTS)
def test_the_box_is_read(export):
    (picture,), _ = saved(EXPORTS[export])
    assert picture.labels == ["person"] and picture.path
    assert picture.boxes[0] == pytest.approx([80, 30, 120, 70], abs=0.01)


def test_a_picture_of_another_shape_than_stated_is_named_and_left_out():
    pictures, faults = saved(
        {"a.xml": voc(), "a.jpg": None, "b.xml": voc(size=(100, 200)), "b.jpg": None}
    )
    assert [bool(picture.path) for picture in pictures] == [True, False]
    assert list(faults.examples.values()) == ["b.jpg, stated as 100×200 but 200×100"]
