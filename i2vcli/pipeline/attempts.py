"""One job of a batch, whose failure is its own."""

from functools import lru_cache

from i2vcli.errors import I2VError, first_line
from i2vcli.graph.model import SceneGraph
from i2vcli.pipeline.jobs import Job
from i2vcli.pipeline.run import Pipeline
from i2vcli.pipeline.settings import InferSettings


def attempt(pipeline: Pipeline, job: Job) -> SceneGraph | I2VError:
    """The job's graph, or what went wrong. It raises only if the models do not load."""
    if job.video and not job.tracks:
        try:
            pipeline.open(job.video)  # A wrong path is told before any download.
        except Exception as error:
            return _named(error, job)
        pipeline.load_models()
    try:
        return pipeline.infer(job.video, job.tracks)
    except Exception as error:  # Codecs and plugins raise kinds of their own.
        return _named(error, job)


def attempt_elsewhere(settings_json: str, job: Job) -> SceneGraph | I2VError:
    """In a worker process, which loads the models once."""
    return attempt(_pipeline(settings_json), job)


@lru_cache(maxsize=1)
def _pipeline(settings_json: str) -> Pipeline:
    return Pipeline(InferSettings.model_validate_json(settings_json))


def _named(error: Exception, job: Job) -> I2VError:
    if isinstance(error, I2VError):
        return error
    named = I2VError(
        f"{job.video or job.name}: failed with {type(error).__name__}: {first_line(error)}. "
        "Check that a player opens it."
    )
    named.__cause__ = error
    return named
