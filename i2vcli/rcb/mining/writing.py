"""Writes mined patterns into a rule file, around whatever its owner has done to it."""

import io
from collections.abc import Sequence

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from i2vcli.names import canonical
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.matching import CONFIDENT
from i2vcli.rcb.mining.patterns import MAX_GAP_S, Pattern
from i2vcli.validation import key_name

NEW_FILE = """\
# Mined by `i2v build-rcb` from labelled video. Edit freely: mining again only adds new rules.
# support: the pairs that show the sequence under the relation. confidence: their share of all
# the pairs that show the sequence.
version: 1
"""


def merged(text: str, patterns: list[Pattern], base: RuleBase) -> tuple[str, int]:
    """The file's new text, and how many of the patterns were new to it."""
    yaml = YAML()  # Round trip: comments, order and quoting stay as they are.
    yaml.preserve_quotes, yaml.width = True, 1_000
    yaml.indent(sequence=4, offset=2)
    plain = text.replace("\r\n", "\n")
    document = yaml.load(plain) or yaml.load(plain + "\nversion: 1\n")

    def listed(key: str) -> CommentedSeq:
        key = next((written for written in document if key_name(written) == key), key)
        if not isinstance(document.get(key), list) or not document[key]:
            document[key] = CommentedSeq([document[key]] if document.get(key) else [])
        return document[key]

    rules, offered = listed("rules"), listed("mined")
    taken = {canonical(str(name)) for name in offered} | base.entries.keys()
    written = {
        (e.rule.infer, *map(str, e.rule.sequence)) for e in base.entries.values() if not e.shipped
    }
    added = 0
    for pattern in patterns:
        name = f"{pattern.predicate} from {' > '.join(pattern.sequence)}"
        if name not in taken and (pattern.predicate, *pattern.sequence) not in written:
            rules.append(_rule(name, pattern))
            offered.append(name)
            added += 1
    stream = io.StringIO(newline="\r\n" if "\r\n" in text else "\n")
    yaml.dump(document, stream)
    return stream.getvalue(), added


def _rule(name: str, pattern: Pattern) -> CommentedMap:
    confidence = round(pattern.confidence, 2)
    # Counting one unseen failure and one more keeps three out of three from meaning certainty.
    weight = round(pattern.support / (pattern.support / pattern.confidence + 2), 2)
    rule = CommentedMap(name=name, infer=pattern.predicate, sequence=_inline(pattern.sequence))
    if pattern.gaits:
        rule.update(name=f"$gait {name}", infer=f"$gait {pattern.predicate}")
        rule.update({"while": _inline(["subject.$gait"]), "each": {"gait": _inline(pattern.gaits)}})
    rule.update(
        max_gap=f"{MAX_GAP_S:g}s",
        weight=weight,
        support=pattern.support,
        confidence=confidence,
        show="always" if weight >= CONFIDENT else "ranked",
    )
    return rule


def _inline(items: Sequence[str]) -> CommentedSeq:
    listed = CommentedSeq(items)
    listed.fa.set_flow_style()
    return listed
