"""`{looks: TEXT}`: how well a caption fits an object or a pair."""

from collections.abc import Iterable, Mapping

import numpy as np

from i2v_plugins.facts.timing import fill_row
from i2vcli.backends import (
    LOOKS,
    NOTHING,
    Array,
    CropRequest,
    FactInfo,
    FactProvider,
    I2VError,
    Rows,
    caption,
    cover_rows,
    sigmoid,
)

# Without `rather than`, a caption must beat those in which nothing happens by this many logits.
LEAD = 1.5
SHARPNESS = 0.8


class LooksFacts(FactProvider):
    """`{looks: TEXT}` in a rule, scored by the image-text model."""

    reads_pixels = True

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        return {LOOKS: FactInfo(either=True, reserved=True)}

    def crops(self, name: str, rows: Rows) -> Iterable[CropRequest]:
        return [cover_rows(rows.views, rows.timelines, rows.wanted)] if rows.views else []

    def provide(self, name: str, rows: Rows) -> Array | None:
        phrase, *others = name.removeprefix(LOOKS).split("|")
        timelines, objects, views = rows.timelines, rows.objects, rows.views
        if not (rows.wanted.any() and objects.from_footage):
            return None
        if views is None or not views.has_pixels:
            raise I2VError(
                f'"looks: {phrase}" needs pixels, but has neither the video nor stored embeddings. '
                "Give the video, and leave out --no-pixels."
            )
        scores = np.zeros(len(timelines), np.float32)
        for seen in (seen for seen in views.of(timelines) if rows.wanted[seen.row]):
            label = objects.labels[
                seen.row if rows.pairs is None else rows.pairs.subject_rows[seen.row]
            ]
            idle = [text for text, one in rows.lexicon.captions(label) if one.verb == NOTHING]
            rivals = [caption(other, label) for other in others] or idle or [f"a {label}"]
            logits = views.logits(views.vectors(seen.views), [caption(phrase, label), *rivals])
            lead = logits[:, 0] - logits[:, 1:].max(axis=1) - (0 if others else LEAD)
            fill_row(scores, timelines, seen, sigmoid(SHARPNESS * lead))
        return scores
