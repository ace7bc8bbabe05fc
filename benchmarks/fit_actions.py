"""Chooses how views are pooled into actions, and calibrates their scores, on the tuning clips."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import HERE, parser, quiet, table, unpacked
from ruamel.yaml import YAML
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, cross_val_predict

import i2vcli
from i2v_plugins.facts.actions import zero_shot
from i2vcli.facts.objects import Objects
from i2vcli.graph.model import SCENE
from i2vcli.recognition.scenes import scene_track

JUDGED = YAML(typ="safe").load(HERE / "actions-judged.yaml")
TUNING_S = 16  # Of the long sequences. Their scoring frames come later.
CHOICES = {"context": [0, 1.5, 3, 5], "smoothing_s": [0.5, 1, 1.5]}
LEAST_GAIN = 1.0  # Longer pooling blurs when an action starts, so it must pay.
RAW = (1.0, 0.0)


def clips(data: Path, work: Path) -> Iterator[tuple[str, Path]]:
    actions, pipeline = unpacked(data / "events/actions.tar", work), i2vcli.Pipeline(end=TUNING_S)
    for name in JUDGED:
        folder = data / "videos" / name
        video = (folder if folder.is_dir() else actions) / f"{name}.mp4"
        if not (file := work / "tuning-graphs" / f"{name}.graph.json").exists():
            i2vcli.write_graph(pipeline.infer(video), file)
        yield name, file


class Examples:
    """Each action that an object may show, at its best view."""

    def __init__(self, files: dict[str, Path]) -> None:
        pipeline, self.clips = i2vcli.Pipeline(), {}
        self.lexicon = pipeline.rules.lexicon
        for name, file in files.items():
            graph = i2vcli.read_graph(file)
            graph.objects = [one for one in graph.objects if one.label != SCENE]
            graph.objects.append(scene_track(graph))
            self.clips[name] = Objects(graph), pipeline.views_of(graph)[1]

    def under(self, tuning: zero_shot.Tuning) -> tuple[np.ndarray, ...]:
        """Features, whether each is right, weights that make clips count alike, and clips."""
        rows, tuning = [], tuning.model_copy(update={"calibration": RAW})
        for number, (name, (objects, views)) in enumerate(self.clips.items()):
            listed = (one for one in self.lexicon.actions if one.name in JUDGED[name])
            true = {family.name for one in listed for family in one.lineage()}
            for one in zero_shot.recognise(objects, views, self.lexicon, tuning):
                if one.action.who != SCENE:
                    share = np.clip(one.chances.max(), 1e-3, 1 - 1e-3)
                    rows.append([np.log(share / (1 - share)), one.action.name in true, number])
        *features, right, clip = np.array(rows).T
        return (
            np.transpose(features),
            right,
            np.bincount(clip.astype(int))[clip.astype(int)] ** -0.5,
            clip,
        )


def held_out(examples: tuple[np.ndarray, ...]) -> np.ndarray:
    features, right, weights, clip = examples
    options = {"groups": clip, "cv": GroupKFold(8), "params": {"sample_weight": weights}}
    return cross_val_predict(
        LogisticRegression(), features, right, method="predict_proba", **options
    )[:, 1]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quiet()
    examples, tuning = Examples(dict(clips(arguments.data, arguments.work))), zero_shot.Tuning()

    def quality(tuning: zero_shot.Tuning) -> float:
        """The area under precision against the number of true actions found."""
        _, right, weights, _ = found = examples.under(tuning)
        chances = held_out(found)
        area = average_precision_score(right, chances, sample_weight=weights) * (right @ weights)
        return round(float(area), 1)

    for key, values in CHOICES.items():
        tried = {value: quality(tuning.model_copy(update={key: value})) for value in values}
        if max(tried.values()) > quality(tuning) + LEAST_GAIN:
            tuning = tuning.model_copy(update={key: max(tried, key=tried.get)})
        print(key, tried)
    features, right, weights, _ = found = examples.under(tuning)
    model, chances = LogisticRegression().fit(features, right, weights), held_out(found)
    calibration = np.r_[model.coef_[0], model.intercept_].round(2).tolist()
    print(tuning.model_copy(update={"calibration": tuple(calibration)}))
    bands = [(low, (chances >= low) & (chances < low + 0.2)) for low in (0.3, 0.5, 0.7, 0.9)]
    table(
        ("score, with the clip held out", "actions", "right, %"),
        [
            (f"from {low}", own.sum(), 100 * np.average(right[own], weights=weights[own]))
            for low, own in bands
            if own.any()
        ],
    )


if __name__ == "__main__":
    main()
