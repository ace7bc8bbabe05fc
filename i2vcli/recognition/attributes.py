"""The attributes of an object, such as the colour of a person's top."""

from collections.abc import Iterator

from i2vcli.boxes import Array
from i2vcli.facts.lexicon import Attribute, Lexicon, caption
from i2vcli.facts.views import Views
from i2vcli.vectors import softmax

SURE = 0.75  # A value needs this share of the softmax.
OTHERWISE_LEAD = 1.0  # In logits. Most people wear and carry none of the listed things.


def attribute_captions(lexicon: Lexicon, label: str) -> Iterator[tuple[Attribute, list[str]]]:
    """Each attribute that the label can have: the captions of its values, and then the others."""
    for attribute in lexicon.attributes:
        if attribute.who in lexicon.kinds(label):
            word = lexicon.subject_word(label, attribute.who)
            phrases = [*attribute.phrases.values(), *attribute.otherwise]
            yield attribute, [caption(one.replace("$label", word), word) for one in phrases]


def attributes_of(lexicon: Lexicon, views: Views, label: str, vectors: Array) -> dict[str, str]:
    found = {}
    for attribute, captions in attribute_captions(lexicon, label):
        logits, values = views.logits(vectors.mean(axis=0), captions), list(attribute.phrases)
        logits[len(values) :] += OTHERWISE_LEAD
        shares = softmax(logits)
        if (best := int(shares.argmax())) < len(values) and shares[best] >= SURE:
            found[attribute.name] = values[best].removeprefix("a ").removeprefix("an ")
    return found
