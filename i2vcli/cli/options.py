"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from i2vcli.errors import UsageError


def option(metavar: str, help: str) -> object:
    return Option(metavar=metavar, help=help)


Config = Annotated[Path | None, Option(metavar="YAML", help="Settings; flags win over them.")]
Device = Annotated[str | None, Option(metavar="NAME", help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[int | None, Option(metavar="N", help="Seeds whatever is random.")]
Rules = Annotated[
    list[Path] | None,
    Option("--rules", metavar="PATH", help="A rule file or folder to add. Repeatable."),
]
Preset = Annotated[str | None, option("NAME", "fast, balanced (the default) or accurate.")]
Detector = Annotated[
    str | None, option("NAME", "A run, a YOLO .onnx, a Hugging Face model or a plugin.")
]
Student = Annotated[
    list[str] | None,
    option("RUN", "A camera's run of adapt, used while the detector agrees with it. Repeatable."),
]
Classes = Annotated[str | None, option("A,B", "What to look for: any words, or groups.")]
NoPixels = Annotated[
    bool, Option("--no-pixels", help="Go by boxes alone: no actions, attributes or search.")
]
Model = Annotated[Path | None, option("RUN", "A relation model from train-sgg.")]
JsonFlag = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
CsvFlag = Annotated[bool, Option("--csv", help="Print CSV instead of a table.")]
Force = Annotated[bool, Option("--force", help="Replace files that are not i2v's own output.")]
Sound = Annotated[bool, Option("--sound", help="Keep the video's sound.")]
Start = Annotated[str | None, Option(metavar="TIME", help="Begin here: 90, 90s or 1:30.")]
End = Annotated[str | None, Option(metavar="TIME", help="Stop here.")]
Fps = Annotated[
    float | None, Option(metavar="N", help="The rate, if the input has none or a wrong one.")
]
Output = Annotated[
    str | None, Option("-o", "--output", metavar="PATH", help="A file, a folder, or - for stdout.")
]
Run = Annotated[
    Path | None,
    Option("-o", "--output", metavar="RUN", help="The run folder. Default: runs/COMMAND."),
]
Source = Annotated[
    Path | None, Option(metavar="PATH", help="Labelled pictures: VOC, COCO, YOLO, VRD and more.")
]
Pictures = Annotated[Path | None, Option(metavar="FOLDER", help="Default: beside the labels.")]
Target = Annotated[
    list[Path] | None, Option(metavar="PATH", help="Unlabelled videos or frames. Repeatable.")
]
TrainingPreset = Annotated[
    str | None, Option(metavar="NAME", help="laptop, gpu or paper. Default: fits the machine.")
]
LabelMap = Annotated[
    Path | None, Option(metavar="YAML", help="Each class, with the labels that mean it.")
]
Steps = Annotated[int | None, Option(metavar="N", help="Training steps.")]


def flags(given: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments, with None for each that was left out, so that a config can set it."""
    own = {key: None if value is False or value == [] else value for key, value in given.items()}
    if "no_pixels" in own:
        own["pixels"] = False if own.pop("no_pixels") else None
    return own


def check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise UsageError("give --json or --csv, not both.")
