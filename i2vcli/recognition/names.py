"""Checks each track's label against the nouns of the rule files' groups."""

from collections.abc import Collection

import numpy as np

from i2vcli.boxes import Array
from i2vcli.facts.lexicon import with_article
from i2vcli.facts.views import Views
from i2vcli.rcb.base import RuleBase
from i2vcli.vectors import softmax
from i2vcli.vocabulary import own_label

# What a detector mistakes each kind for. A person is never renamed to an animal: that would be an
# insult whenever it is wrong.
MISTAKEN_FOR = {
    "person": ["figure", "road sign"],
    "animal": ["creature", "figure", "toy", "teddy bear"],
    "vehicle": ["vehicle", "figure"],
    "belonging": ["belonging", "creature", "figure", "part"],
    "fixture": ["fixture", "creature", "paper"],
}
# A new name needs this share of the softmax, and the detector's label less than the second.
SURE, RULED_OUT = 0.6, 0.02
LIKELY_ANIMAL = 0.4  # An animal needs some name, and the detector's is ruled out.
# Only the caption: i2v never says which of these it is.
PEOPLE = ["a person", "a man", "a woman", "a child", "people", "a pedestrian", "a person's hands"]


def noun_captions(base: RuleBase) -> list[tuple[str, str]]:
    """Each caption with its noun."""
    nouns = sorted(base.labels - {"person"})
    listed = [(with_article(noun), noun) for noun in nouns] + [(text, "person") for text in PEOPLE]
    return [(f"a photo of {text}", noun) for text, noun in listed]


class Namer:
    def __init__(self, base: RuleBase, views: Views) -> None:
        self.base, self.views = base, views
        captions, nouns = zip(*noun_captions(base), strict=True)
        self.captions, self.nouns = list(captions), np.array(nouns)

    def shares(self, vectors: Array, among: Array) -> Array:
        logits = self.views.logits(vectors.mean(axis=0), self.captions)
        return softmax(np.where(among, logits, -np.inf))

    def of_kind(self, names: Collection[str]) -> Array:
        return np.array([not self.base.kinds(noun).isdisjoint(names) for noun in self.nouns])

    def label_for(self, label: str, vectors: Array, beside: Collection[str]) -> str | None:
        """This label or a better one. None if it is ruled out, and no other is sure.

        `beside` are the labels of the other tracks in its views, which are not it.
        """
        kinds = self.base.kinds(label)
        choices = next((names for kind, names in MISTAKEN_FOR.items() if kind in kinds), [])
        own = self.nouns == own_label(label)
        others = self.of_kind(set(map(own_label, beside)) - kinds)
        shares = self.shares(vectors, own | (self.of_kind(choices) & ~others))
        noun = str(self.nouns[shares.argmax()])
        is_narrower = own_label(label) in self.base.kinds(noun)  # A van is still a truck.
        is_wrong = own.any() and shares[own].sum() < RULED_OUT
        is_animal = "animal" in kinds and "animal" in self.base.kinds(noun)
        is_sure = shares.max() >= (LIKELY_ANIMAL if is_wrong and is_animal else SURE)
        is_likely = noun != "person" or "animal" in kinds  # A thing's view often shows its user.
        if is_sure and is_likely and (is_narrower or is_wrong) and not own[shares.argmax()]:
            return noun
        return None if is_wrong and is_likely and "person" not in kinds else label

    def kind(self, vectors: Array) -> str:
        """The broad group that it looks most like."""
        kinds, shares = [*MISTAKEN_FOR, "part"], self.shares(vectors, self.nouns != "")
        return max(kinds, key=lambda kind: shares[self.of_kind([kind])].sum())
