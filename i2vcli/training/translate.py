"""`translate`: the labelled pictures in the footage's look, as a dataset of their own."""

import json
from pathlib import Path

import numpy as np

from i2vcli import registry
from i2vcli.backends import TranslateJob, Translator
from i2vcli.boxes import Array
from i2vcli.datasets.footage import spread
from i2vcli.datasets.labels import read_labels
from i2vcli.datasets.pixels import encoded, pixels_of
from i2vcli.devices import is_main_process
from i2vcli.errors import UsageError
from i2vcli.files import replacing_together, write_bytes, write_text
from i2vcli.pictures import CheckedPicture
from i2vcli.progress import progress
from i2vcli.training.runs import check_steps, settle_run, store_config
from i2vcli.training.settings import TranslateSettings
from i2vcli.training.sheets import save_sheet

LABELS, SHOWN = "labels.json", 4


def translate(output: str | Path | None, config: str | Path | None = None, **flags: object) -> Path:
    """Write the intermediate domain into the run folder `output`. Takes the keys of a config."""
    folder = Path(output or "runs/translate")
    settings = settle_run(TranslateSettings, "translate", folder, config, flags)
    translator = registry.create(Translator, settings.translator, settings.translator_options)
    if settings.source is None or not settings.target:
        raise UsageError(
            "translate needs --source and --target. For example: "
            "i2v translate --source voc --target videos -o run"
        )
    check_steps(folder, "checkpoint", settings.steps)
    checked, faults = read_labels(settings.source, settings.pictures, need_pixels=True)
    faults.report()
    if not (pictures := [picture for picture in checked if picture.path]):
        raise UsageError(f"{settings.source}: lists no pictures. Give labelled ones.")
    job = TranslateJob(settings, folder, pictures, settings.footage())
    store_config(settings, folder)
    translator.fit(job)
    if is_main_process():
        with replacing_together(folder, LABELS) as scratch:
            _write_dataset(job, translator, scratch)
    return folder


def _write_dataset(job: TranslateJob, translator: Translator, folder: Path) -> None:
    shown, entries = spread(range(len(job.pictures)), SHOWN), []
    footage = [frame.pixels() for frame in spread(job.footage.frames, SHOWN)]
    sheet: dict[str, list[Array]] = {"before": [], "after": [], "footage": footage}
    with progress("Translating", len(job.pictures)) as done:
        for number, picture in enumerate(job.pictures):
            before, file = pixels_of(picture), f"pictures/{number:06}.jpg"
            after = translator.translate(before, np.random.default_rng([job.settings.seed, number]))
            write_bytes(folder / file, encoded(after))
            entries.append(_entry(picture, file))
            if number in shown:
                sheet["before"].append(before)
                sheet["after"].append(after)
            done(number + 1)
    save_sheet(sheet, folder / "before-after.jpg")
    write_text(folder / LABELS, json.dumps({"version": 1, "pictures": entries}))


def _entry(picture: CheckedPicture, file: str) -> dict[str, object]:
    things = enumerate(zip(picture.labels, picture.boxes.tolist(), strict=True))
    objects = [{"id": number, "label": label, "box": box} for number, (label, box) in things]
    objects += [{"label": label, "box": box, "ignore": True} for label, box in picture.ignored]
    return {"file": file, "objects": objects, "relations": picture.relations}
