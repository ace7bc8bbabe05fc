"""The optional part of the install: torch, and what builds on it."""

from importlib.util import find_spec

from i2vcli.errors import I2VError

TRAIN_MODULES = ("torch", "torchvision", "transformers", "timm", "accelerate")
INSTALL_TRAIN = 'pip install "i2v[train]"'


class MissingExtraError(I2VError):
    @classmethod
    def of(cls, subject: str) -> MissingExtraError:
        return cls(f"{subject} needs i2v[train]. Install it with: {INSTALL_TRAIN}")


def has_train() -> bool:
    return all(map(find_spec, TRAIN_MODULES))


def require_train(subject: str) -> None:
    """Stops with the line that installs the extra, unless it is there."""
    if not has_train():
        raise MissingExtraError.of(subject)
