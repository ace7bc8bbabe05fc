"""Models from the Hugging Face hub or a local folder."""

from collections.abc import Sequence
from pathlib import Path

from i2vcli.errors import I2VError, first_line


def model_folder(name: str, files: Sequence[str], revision: str | None = None) -> Path:
    """A local folder as it is; a hub model's files, downloaded unless they are already here."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    def fetch(offline: bool) -> Path:
        patterns = list(files)
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=patterns, local_files_only=offline
            )
        )

    try:
        folder = fetch(offline=True)
        if all(any(folder.glob(pattern)) for pattern in files):
            return folder
    except (OSError, ValueError):
        pass
    try:
        return fetch(offline=False)
    except Exception as error:  # The hub passes on the errors of its HTTP library.
        raise I2VError(
            f"{name}: cannot be downloaded ({first_line(error)}). "
            "Check the name and the network, or give a local folder."
        ) from error
