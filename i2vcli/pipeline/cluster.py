"""The jobs of a batch on a Ray cluster, whose machines see the same files under the same paths."""

import logging
import os
import socket
from collections.abc import Generator, Sequence
from dataclasses import replace
from types import ModuleType
from urllib.parse import urlsplit

from i2vcli.config import absolute_paths
from i2vcli.cores import CORES_PER_JOB
from i2vcli.errors import I2VError, UsageError, first_line
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.attempts import attempt_elsewhere
from i2vcli.pipeline.jobs import Job
from i2vcli.pipeline.settings import InferSettings

RETRIES = 3  # Of a job whose worker died.
CONNECT_S = 10


def _connect(address: str) -> ModuleType:
    # Ray itself reads this variable in the place of `auto`.
    address = (os.environ.get("RAY_ADDRESS") if address == "auto" else None) or address
    if address.strip().lower() == "local":
        raise UsageError(
            "--ray local is gone, since a cluster that Ray starts contacts cloud metadata "
            "addresses. Leave --ray out, or give a cluster of your own as HOST:PORT."
        )
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError as error:
        raise UsageError("--ray needs Ray. Install i2v with its extra: i2v[ray].") from error
    try:
        if address != "auto":  # Ray itself keeps trying for many minutes.
            place = urlsplit(address if "//" in address else f"//{address}")
            socket.create_connection((place.hostname, place.port or 6379), CONNECT_S).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError) as error:
        raise I2VError(
            f"--ray {address}: no cluster answers ({first_line(error)}). Give HOST:PORT or auto."
        ) from error
    return ray


def job_device(device: str, cluster_has_gpus: bool) -> str:
    """Ray gives each job one GPU or none, and no longer hides the others from it."""
    if device.startswith("cuda:"):
        raise UsageError(f"--device {device}: Ray chooses each job's GPU. Use --device cuda.")
    if device == "cuda" and not cluster_has_gpus:
        raise UsageError("--device cuda: the cluster has no GPU. Use --device cpu.")
    return device if device != "auto" else "cuda" if cluster_has_gpus else "cpu"


def on_cluster(
    address: str, settings: InferSettings, jobs: Sequence[Job]
) -> Generator[tuple[Job, SceneGraph | I2VError]]:
    """Results in the order in which they finish."""
    ray = _connect(address)
    try:
        device = job_device(settings.device, bool(ray.cluster_resources().get("GPU")))
        values = absolute_paths(InferSettings, dict(settings)) | {"device": device}
        settings_json = settings.model_copy(update=values).model_dump_json()
        cores = max(node["Resources"].get("CPU", 0) for node in ray.nodes())
        work = ray.remote(
            max_retries=RETRIES,
            max_calls=0,  # On a GPU, Ray would otherwise start a new process for each job.
            num_cpus=min(CORES_PER_JOB, cores) or CORES_PER_JOB,
            num_gpus=int(device == "cuda"),
        )(attempt_elsewhere)
        running = {
            work.remote(settings_json, replace(job, video=job.video and job.video.absolute())): job
            for job in jobs
        }
        while running:
            (finished,), _ = ray.wait(list(running))
            job = running.pop(finished)
            try:
                result = ray.get(finished)
            except ray.exceptions.RayError as error:
                if isinstance(cause := getattr(error, "cause", error), I2VError):
                    raise cause from None
                result = I2VError(
                    f"{job.video or job.name}: its worker failed: {first_line(cause)}"
                )
            yield job, result
    finally:
        ray.shutdown()
