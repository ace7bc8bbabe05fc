"""The Visual Relationship Detection dataset (Lu, Krishna, Bernstein, Fei-Fei)."""

from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import (
    Dataset,
    LabelledPicture,
    Parsed,
    Split,
    Thing,
    first_file,
    read_json,
    word_file,
)


class VrdReader(Dataset):
    """VRD's annotations_train.json, with objects.json and predicates.json beside it."""

    def locate(self, folder: Path, split: Split) -> Path | None:
        return first_file(folder, f"annotations_{'train' if split == 'train' else 'test'}.json")

    def claims(self, data: object, path: Path) -> bool:
        lists = data.values() if isinstance(data, dict) else ()
        first = next((rows[0] for rows in lists if isinstance(rows, list) and rows), None)
        return isinstance(first, dict) and "predicate" in first

    def read(self, data: Parsed, path: Path, split: Split) -> Iterator[LabelledPicture]:
        labels = dict(enumerate(read_json(path.with_name("objects.json"))))
        ours = word_file("vrd")
        listed = read_json(path.with_name("predicates.json"))
        predicates = {index: ours.get(name, name) for index, name in enumerate(listed)}

        def thing(entry: dict[str, Parsed]) -> Thing:
            top, bottom, left, right = map(float, entry["bbox"])
            return labels.get(entry["category"], ""), (left, top, right, bottom)

        for name, rows in data.items():
            yield LabelledPicture(
                name,
                [
                    (thing(r["subject"]), predicates.get(r["predicate"]), thing(r["object"]))
                    for r in rows
                ],
            )
