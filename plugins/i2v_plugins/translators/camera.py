"""The footage's exposure and flaws, measured and not learned."""

from numpy.random import Generator

from i2v_plugins.adaptation.camera_look import SAMPLES, CameraLook, at_size
from i2vcli.backends import Array, TranslateJob, Translator
from i2vcli.datasets.footage import spread
from i2vcli.datasets.pixels import pixels_of, resized


class CameraTranslator(Translator):
    """Gives each picture the footage's exposure, noise, compression and blur. Takes seconds."""

    def fit(self, job: TranslateJob) -> None:
        self.size = size = job.settings.size
        stills = [at_size(pixels_of(one), size) for one in spread(job.pictures, SAMPLES)]
        frames = [frame.pixels() for frame in spread(job.footage.frames, SAMPLES)]
        self.look = CameraLook(stills, frames, job.footage.bits_per_pixel)

    def translate(self, pixels: Array, random: Generator) -> Array:
        changed = self.look.given_to(at_size(pixels, self.size), random)
        return resized(changed, (pixels.shape[1], pixels.shape[0]))
