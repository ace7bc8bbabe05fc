"""YouTube-Objects 2.2 (Prest and others; Kalogeiton, Ferrari, Schmid)."""

from collections.abc import Iterator
from pathlib import Path

from i2vcli.backends import Dataset, I2VError, LabelledPicture, Split, first_line, require_train

_VARIABLES = {"train": "bb_gtTraining", "val": "bb_gtTest"}


class YouTubeObjectsReader(Dataset):
    """YouTube-Objects: a folder of frames for each class, beside GroundTruth."""

    def claims(self, data: object, path: Path) -> bool:
        return any((path / "GroundTruth").rglob("bb_gt*.mat"))

    def read(self, data: object, path: Path, split: Split) -> Iterator[LabelledPicture]:
        require_train("reading YouTube-Objects")
        from scipy.io import loadmat

        variable = _VARIABLES[split]
        for file in sorted((path / "GroundTruth").rglob(f"{variable}_*.mat")):
            label = file.stem.removeprefix(f"{variable}_")
            try:
                rows = loadmat(file)[variable][0]
            except Exception as error:  # A damaged file can raise nearly anything.
                raise I2VError(f"{file}: {first_line(error)}. Download it again.") from error
            for name, boxes in rows:
                frame = Path(str(name[0]).removeprefix(label)).stem  # car00000123
                corners = boxes.reshape(-1, 4).tolist()
                things = [(label, (x1 - 1, y1 - 1, x2, y2)) for x1, y1, x2, y2 in corners]
                yield LabelledPicture(f"{frame}.jpg", objects=things, folder=path / label)
