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

FASTEST = "mobilenetv3_small_100"
STARTS = (450, 449, 448)  # A few swapped identities move one run by several points.
TRAINING = {PETS: {"end": 57.1}, DOG: {"steps": 600}}  # The first 400 frames; a short clip.


def student_of(data: Path, clip: str, work: Path, backbone: str = FASTEST) -> Path:
    run = work / "students" / f"{Path(clip).stem}-{backbone}"
    if not (run / "detector.safetensors").exists():
        i2vcli.adapt(run, target=[data / clip], backbone=backbone, **TRAINING[clip])
    return run


def accuracy(options: Any) -> None:
    data, work, videos, name = options.data, options.work, options.data / "videos", "PETS09-S2L1"
    students = {
        "the default detector alone": [],
        "its student": [student_of(data, PETS, work, options.backbone)],
        "another camera's student": [student_of(data, DOG, work)],
    }

    def row(method: str) -> list[str]:
        cells, runs = [method], list(map(str, students[method]))
        for start in STARTS[: options.starts]:
            graphs, _ = with_i2v(videos, {name: (start, SCORING[name][1])}, student=runs)
            scores = tracking_scores(counted(videos, {name: SCORING[name]}, graphs))
            cells.append(f"{scores['HOTA']:.1f} / {scores['IDF1']:.1f}")
        return cells

    table(("HOTA / IDF1, from frame", *map(str, STARTS[: options.starts])), map(row, students))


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
    options.add_argument("--backbone", default=FASTEST, help="of PETS09-S2L1's student")
    options.add_argument("--starts", type=int, default=len(STARTS), help="of each accuracy")
    arguments = options.parse_args()
    quiet()
    for name in arguments.only:
        parts[name](arguments)


if __name__ == "__main__":
    main()
