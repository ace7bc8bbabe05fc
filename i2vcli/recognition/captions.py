"""Every caption that a rule base may ask the image-text model for."""

from i2vcli.graph.model import SCENE
from i2vcli.rcb.base import RuleBase
from i2vcli.recognition.attributes import attribute_captions
from i2vcli.recognition.names import noun_captions
from i2vcli.vocabulary import default_labels


def all_captions(base: RuleBase) -> set[str]:
    """For the labels of its groups and of the default detector."""
    captions = {text for text, _ in noun_captions(base)}
    for label in {SCENE, *base.labels, *default_labels()}:
        captions.update(text for text, _ in base.lexicon.captions(label))
        for _, texts in attribute_captions(base.lexicon, label):
            captions.update(texts)
    return captions


def everyday_captions(base: RuleBase) -> list[str]:
    """A sample of what people say of pictures: things, places, and what people do."""
    return [text for text, _ in (*noun_captions(base), *base.lexicon.captions(SCENE))]
