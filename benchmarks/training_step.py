"""What propagation and loading data add to a step of `i2v adapt`."""

import time

import numpy as np
import torch
from common import parser, quiet, table, unpacked

from i2v_plugins.adaptation.job import prepare_job
from i2v_plugins.adaptation.training import Student, detector_stage, starting_network

STEPS = 8


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quiet()
    settings = {
        "source": unpacked(arguments.data / "images/voc2007-subset.tar", arguments.work),
        "target": arguments.data / "videos/TUD-Stadtmitte/TUD-Stadtmitte.mp4",
        "base": "sw-faster",
        "base_options": {"instance_level": True},
        "preset": "laptop",
    }
    stages, seconds = {}, {}
    for way in ("none", "spatial", "both"):
        job = prepare_job(arguments.work / "never-written", None, settings | {"propagate": way})
        stages[way], seconds[way] = detector_stage(job, Student(job, starting_network(job))), []
    for step in range(STEPS):
        for way, stage in stages.items():  # In turns, so that drift in the machine hits all alike.
            started = time.perf_counter()
            batch = stage.batch(np.random.default_rng(step))
            loaded = time.perf_counter()
            sum(stage.losses(stage.model, batch, torch.device("cpu")).values()).backward()
            stage.optimiser.step()
            stage.optimiser.zero_grad()
            stage.after_step()
            seconds[way].append((loaded - started, time.perf_counter() - loaded))
    means = {way: 1000 * np.mean(own[1:], axis=0) for way, own in seconds.items()}
    rows = (
        (way, round(step), 100 * (step / means["none"][1] - 1), 100 * loading / step)
        for way, (loading, step) in means.items()
    )
    table(("--propagate", "ms a step", "% over none", "loading, % of a step"), rows)


if __name__ == "__main__":
    main()
