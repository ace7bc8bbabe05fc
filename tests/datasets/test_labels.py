import json
from pathlib import Path

import cv2
import pytest
from scenes import backdrop

from i2vcli.datasets.labels import read_labels
from i2vcli.errors import I2VError

OWN = """\
pictures:
  - file: A.JPG
    objects:
      - {label: Person, box: [10, 20, 30, 60]}
      - {id: b, label: bike, box: [5, 40, 50, 70]}
    relations: [[person, On_The_Left, b]]
"""


def only(path):
    (picture,), faults = read_labels(Path(path))
    assert not +faults
    return picture.labels, picture.boxes.tolist(), picture.relations


def expected(predicate):
    return ["person", "bike"], [[10, 20, 30, 60], [5, 40, 50, 70]], [(0, predicate, 1)]


def test_vrd_boxes_are_ymin_ymax_xmin_xmax(write):
    write("vrd/objects.json", '["person", "bike"]')
    write("vrd/predicates.json", '["on the left of"]')
    row = {
        "subject": {"category": 0, "bbox": [20, 60, 10, 30]},
        "predicate": 0,
        "object": {"category": 1, "bbox": [40, 70, 5, 50]},
    }
    write("vrd/annotations_train.json", json.dumps({"a.jpg": [row]}))
    assert only("vrd") == expected("left of")
    write("vrd/annotations_train.json", json.dumps({"a.jpg": [row | {"predicate": 7}]}))
    assert read_labels(Path("vrd"))[1] == {"relations with an unknown predicate": 1}


def test_visual_genome_entities_have_a_name_or_names(write):
    row = {
        "subject": {"name": "person", "x": 10, "y": 20, "w": 20, "h": 40},
        "predicate": "ON",
        "object": {"names": ["bike"], "x": 5, "y": 40, "w": 45, "h": 30},
    }
    assert only(write("r.json", json.dumps([{"image_id": 1, "relationships": [row]}]))) == expected(
        "on"
    )


def test_own_labels(write):
    assert only(write("l.yaml", OWN)) == expected("on the left")
    with pytest.raises(I2VError, match=r'l\.yaml:2: .*"persn"\. Did you mean "person"'):
        only(write("l.yaml", OWN.replace("[person,", "[persn,")))


def test_faults_are_counted(write):
    write("pictures/broken.jpg", "text")
    cv2.imwrite("pictures/a.jpg", backdrop(0, 100, 100))
    more = """\
  - {file: a.jpg, objects: [{label: a, box: [9, 9, 9, 20]}, {label: b, box: [200, 0, 220, 9]}]}
  - {file: gone.jpg}
  - {file: broken.jpg}
"""
    pictures, faults = read_labels(write("l.yaml", OWN + more), need_pixels=True)
    assert pictures[0].path == Path("pictures/a.jpg")
    kinds = [
        "empty or reversed boxes",
        "boxes outside the picture",
        "missing pictures",
        "unreadable pictures",
    ]
    assert faults == dict.fromkeys(kinds, 1)
