"""The facts behind the `actions` of rule files, and behind those that a probe has learned."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from i2v_plugins.facts.actions.casting import choose_partners, silence_receivers, silence_scene
from i2v_plugins.facts.actions.performance import Performance
from i2v_plugins.facts.actions.probe import Probe
from i2v_plugins.facts.actions.zero_shot import Tuning, recognise
from i2v_plugins.facts.timing import fill_row
from i2vcli.backends import (
    DOES,
    DOES_TO,
    SCENE,
    Action,
    Array,
    CropRequest,
    FactInfo,
    FactProvider,
    Objects,
    Rows,
    Views,
    cover_rows,
)


class ActionFacts(FactProvider):
    """The `actions` of rule files, scored by the image-text model."""

    has_model = True

    class Options(Tuning):
        model: Path | None = None

    @classmethod
    def declare(cls, entry_name: str) -> Mapping[str, FactInfo]:
        return {DOES: FactInfo(reserved=True), DOES_TO: FactInfo(about_pairs=True, reserved=True)}

    def __init__(self, options: Options) -> None:
        self.tuning, self.probe = options, Probe.of_run(options.model)
        self.reads_pixels = self.probe is not None
        self._learned = {action.name for action in self.actions()}
        self._objects: Objects | None = None
        self._found: dict[str, list[Performance]] = {}

    def actions(self) -> Sequence[Action]:
        return self.probe.actions if self.probe else ()

    def crops(self, name: str, rows: Rows) -> Iterable[CropRequest]:
        if self.probe is None or name.partition(".")[2] not in self._learned:
            return ()
        return [cover_rows(self.probe.checked(rows.views), rows.timelines, rows.wanted)]

    def provide(self, name: str, rows: Rows) -> Array | None:
        objects, pairs = rows.objects, rows.pairs
        if rows.views is None:
            return None
        if objects is not self._objects:
            self._objects, self._found = objects, self._performances(rows, rows.views)
        if not (found := self._found.get(name.partition(".")[2])):
            return None
        scores, partners = np.zeros(len(objects), np.float32), np.full(len(objects), -1)
        for one in found:
            fill_row(scores, objects, one.seen, one.chances)
            own = np.arange(objects.starts[one.seen.row], objects.ends[one.seen.row])
            nearest = np.interp(own, one.seen.positions, np.arange(len(one.partners)))
            partners[own] = one.partners[nearest.round().astype(int)]
        if pairs is None:
            return scores
        return scores[pairs.subject] * (partners[pairs.subject] == pairs.object_rows[pairs.row])

    def _performances(self, rows: Rows, views: Views) -> dict[str, list[Performance]]:
        """By action. Where both a probe and a caption know one, the surer counts."""
        objects, lexicon, found = rows.objects, rows.lexicon, defaultdict(list)
        families = {one.family for one in lexicon.actions if one.name in self._learned}
        family_chances: dict[int, Array] = {}
        captioned = {
            (one.action.name, one.seen.row): one
            for one in recognise(objects, views, lexicon, self.tuning)
        }
        for (_, row), one in captioned.items():
            if one.action in families:
                family_chances[row] = np.maximum(family_chances.get(row, 0), one.chances)
        for one in (
            self.probe.recognise(objects, views, lexicon, family_chances) if self.probe else ()
        ):
            if other := captioned.get(key := (one.action.name, one.seen.row)):
                one.chances = np.maximum(one.chances, other.chances)
            captioned[key] = one
        for (name, _), one in captioned.items():
            found[name].append(one)
        for performances in found.values():
            for one in performances:
                choose_partners(one, objects, lexicon)
                if objects.labels[one.seen.row] == SCENE:
                    silence_scene(one, performances, objects, lexicon)
            silence_receivers(performances, objects)
        return found
