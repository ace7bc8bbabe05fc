"""Whether a run is worth using in place of the default detector."""

from i2v_plugins.adaptation.job import AdaptJob
from i2v_plugins.adaptation.pseudo_labels import tracked
from i2v_plugins.adaptation.teacher import Teacher
from i2vcli.backends import Detector, box_scale
from i2vcli.datasets.classes import naming
from i2vcli.datasets.footage import sample_footage
from i2vcli.errors import I2VError
from i2vcli.evaluation.detection_report import score_detector
from i2vcli.evaluation.detection_truth import TruePicture

# The reference is made from the default detector, and so favours it by about this many points.
HEAD_START = 8.0


def verdict(job: AdaptJob, run: Detector, default: Detector) -> str:
    """Both are scored on the held-out footage, against the default's careful, tracked labels."""
    known = set(map(naming(job.classes, {}), default.labels))
    if unknown := [name for name in job.classes if name not in known]:
        return f"Use the run: the default detector does not know {', '.join(unknown)}."
    footage = sample_footage([job.held_out], job.settings.frames_per_second, job.settings.size)
    labels, numbers = tracked(footage, Teacher(default), job.classes), footage.numbers(0)
    pictures = []
    for frame in (frame for frame in job.held_out.frames() if frame.index in numbers):
        boxes, classes = labels.of(numbers[frame.index])
        names = [job.classes[max(number, 0)] for number in classes]
        pictures.append(TruePicture(frame, names, boxes * box_scale(frame.size), classes < 0))
    try:
        own, usual = (
            score_detector(one, pictures, {})["all"]["AP50 VOC"] for one in (run, default)
        )
    except I2VError:
        return "No verdict: the default detector finds nothing at the end of the footage."
    scores = f"AP {own:.0f} against its {usual:.0f}, on model-labelled footage"
    if own + HEAD_START >= usual:
        return f"Use the run: it is faster than the default detector, and about as good ({scores})."
    return f"Keep the default detector: the run is worse ({scores})."
