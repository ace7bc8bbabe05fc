"""A fixed camera with its student: time against decoding alone, and tracks against the truth."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import I2V, parser, quiet, table, timed
from footage import DOG, PETS, looped
from speed import decoding_s
from tracking import SCORING, counted, with_i2v

import i2vcli
from i2vcli.evaluation.tracking import tracking_scores

TRAINING = {PETS: {"end": 57.1}, DOG: {"steps": 600}}  # The first 400 frames; a short clip.


def student_of(data: Path, clip: str, work: Path) -> Path:
    run = work / "students" / Path(clip).stem
    if not (run / "detector.safetensors").exists():
        i2vcli.adapt(run, target=[data / clip], backbone="resnet18", **TRAINING[clip])
    return run


def accuracy(options: Any) -> None:
    videos, stretch = options.data / "videos", {"PETS09-S2L1": SCORING["PETS09-S2L1"]}
    own, other = (str(student_of(options.data, clip, options.work)) for clip in (PETS, DOG))
    methods = {
        "the default detector": {},
        "with its student": {"student": own},
        "with another camera's student": {"student": other},
        "its student, unchecked": {"detector": own},
    }

    def rows() -> Iterator[list[Any]]:
        for name, settings in methods.items():
            graphs, cost = with_i2v(videos, stretch, **settings)
            scores = tracking_scores(counted(videos, stretch, graphs))
            yield [name, scores["HOTA"], scores["IDF1"], f"{cost:.2f}"]

    table(("PETS09-S2L1", "HOTA", "IDF1", "s a second"), rows())


def time(options: Any) -> None:
    clip = looped(options.data / DOG, options.work / "fixed.mp4", 60 * options.minutes)
    infer = [*I2V, "infer", clip, "-o", "-"]
    student = ["--student", student_of(options.data, DOG, options.work)]
    timed([*infer, *student, "--end", "0.01"])  # It prepares the models.
    methods = {
        "with its student, without pixels": [*student, "--no-pixels"],
        "with its student": student,
        "without pixels": ["--no-pixels"],
        "the default": [],
    }

    def rows() -> Iterator[list[Any]]:
        for name, flags in methods.items():
            least_s, taken_s = decoding_s(clip), timed([*infer, *flags]).seconds
            yield [name, taken_s, least_s, taken_s / least_s]

    table(("method", "s", "decoding alone, s", "× decoding"), rows())


def main() -> None:
    parts = {part.__name__: part for part in (time, accuracy)}
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options.add_argument("--minutes", type=float, default=2, help="of the clip that is timed")
    arguments = options.parse_args()
    quiet()
    for name in arguments.only:
        parts[name](arguments)


if __name__ == "__main__":
    main()
