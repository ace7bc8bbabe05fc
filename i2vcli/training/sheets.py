"""Contact sheets: pictures to look at when a run ends."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from i2vcli.boxes import Array
from i2vcli.datasets.pixels import encoded, resized
from i2vcli.files import write_bytes
from i2vcli.video.render import draw_tag

HEIGHT = 360


def save_sheet(rows: Mapping[str, Sequence[Array]], path: Path) -> None:
    strips = []
    for title, pictures in rows.items():
        widths = (np.clip(HEIGHT * p.shape[1] // p.shape[0], 16, 4 * HEIGHT) for p in pictures)
        strips.append(
            np.hstack([resized(p, (w, HEIGHT)) for p, w in zip(pictures, widths, strict=True)])
        )
        draw_tag(strips[-1], title, 0, 0, (255, 255, 255), 1.6)
    width = max(strip.shape[1] for strip in strips)
    padded = [np.pad(strip, ((0, 4), (0, width - strip.shape[1]), (0, 0))) for strip in strips]
    write_bytes(path, encoded(np.vstack(padded), 88))
