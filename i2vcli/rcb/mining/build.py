"""Writes mined patterns into a rule file, around whatever its owner has done to it."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from i2vcli.errors import I2VError
from i2vcli.files import read_text, write_text
from i2vcli.names import canonical
from i2vcli.ownership import OutputGuard
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.rcb.matching import CONFIDENT
from i2vcli.rcb.mining.action_genome import find_graphs, read_action_genome
from i2vcli.rcb.mining.patterns import MAX_GAP_S, POOLED, History, Pattern, histories, mine
from i2vcli.tracks.sources import read_tracks, track_files
from i2vcli.validation import key_name

_NEW_FILE = """\
# Mined by `i2v build-rcb` from labelled video. Edit freely: mining again only adds new rules.
# support: the pairs that show the sequence under the relation. confidence: their share of all
# the pairs that show the sequence.
version: 1
"""


@dataclass
class Built:
    added: int
    present: int
    unknown_facts: set[str]


def _read(annotations: Sequence[Path], base: RuleBase) -> Iterator[History]:
    gaits = {name for name in base.inferring if not base.is_about_pairs(name)}
    pooled = {*filter(base.is_reserved, base.facts.names()), *POOLED}
    for path in annotations:
        if graphs := find_graphs(path):
            yield from read_action_genome(graphs)
        else:
            for file in track_files(path):
                for graph in read_tracks(file).values():
                    yield from histories(graph, gaits, pooled)


def build_rcb(
    annotations: Sequence[str | Path],
    output: str | Path,
    min_support: int = 3,
    min_confidence: float = 0.1,
    *,
    force: bool = False,
) -> Built:
    sources, output = list(map(Path, annotations)), Path(output)
    OutputGuard(filter(Path.is_file, sources), force=force).check_addition(output)
    base = load_rules([output] if output.exists() else [])
    labelled = list(_read(sources, base))
    facts = base.fact_names()
    unknown = {span.predicate for history in labelled for span in history.static} - facts
    for history in labelled:
        history.static = [span for span in history.static if span.predicate in facts]
    patterns = [p for p in mine(labelled, min_support, min_confidence) if not _circular(p, base)]
    if not patterns:
        events = sum(len(history.dynamic) for history in labelled)
        raise I2VError(
            f"no pattern is frequent enough under the {events} dynamic relations found. "
            "Give more annotations, or lower --min-support and --min-confidence."
        )
    text = read_text(output) if output.exists() else _NEW_FILE
    text, added = _merged(text, patterns, base)
    if added:
        write_text(output, text)
    return Built(added, len(patterns) - added, unknown)


def _circular(pattern: Pattern, base: RuleBase) -> bool:
    """Whether a step builds on the very predicate that the pattern would infer."""
    names, seen = set(pattern.sequence), set[str]()
    while names := {base.predicate(name) for name in names} - seen:
        seen |= names
        rules = [entry.rule for name in names for entry in base.rules_for(name)]
        names = {leaf.role_and_name[1] for rule in rules for _, leaf in rule.leaves()}
    return base.predicate(pattern.predicate) in seen and not base.is_reserved(pattern.predicate)


def _merged(text: str, patterns: list[Pattern], base: RuleBase) -> tuple[str, int]:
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
