"""Mines rules, keeps those that help on other videos, or fits a given file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from i2vcli.errors import I2VError, UsageError
from i2vcli.files import read_text, write_text
from i2vcli.graph.model import SceneGraph
from i2vcli.ownership import Origin, OutputGuard
from i2vcli.progress import progress
from i2vcli.rcb.base import RuleBase
from i2vcli.rcb.loading import load_rules
from i2vcli.rcb.mining.action_genome import find_graphs, read_action_genome
from i2vcli.rcb.mining.patterns import POOLED, History, Pattern, histories, mine
from i2vcli.rcb.mining.writing import NEW_FILE, merged
from i2vcli.training.rules.fitting import Fitted, fit_constants, helps
from i2vcli.training.rules.scoring import Scorer, labelled_videos

HELD_OUT_EVERY, LEAST_VIDEOS = 4, 12  # With fewer videos, none can be spared.
MOST_SCORED = 150  # Videos. Each draft takes time for each.


@dataclass
class Built:
    added: int
    present: int
    unknown_facts: set[str] = field(default_factory=set)
    unhelpful: int | None = None  # None if no videos could be held out.


def _thinned(videos: Mapping[str, SceneGraph]) -> dict[str, SceneGraph]:
    return dict(list(videos.items())[:: -(-len(videos) // MOST_SCORED) or 1])


def _histories(videos: Sequence[SceneGraph], base: RuleBase) -> Iterator[History]:
    gaits = {name for name in base.inferring if not base.is_about_pairs(name)}
    pooled = {*filter(base.is_reserved, base.facts.names()), *POOLED}
    for graph in videos:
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
    genome = {path: graphs for path in sources if (graphs := find_graphs(path))}
    videos = labelled_videos(path for path in sources if path not in genome)
    held_out = dict(list(videos.items())[::HELD_OUT_EVERY]) if len(videos) >= LEAST_VIDEOS else {}
    labelled = list(_histories([one for name, one in videos.items() if name not in held_out], base))
    labelled += (history for graphs in genome.values() for history in read_action_genome(graphs))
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
    text = read_text(output) if output.exists() else NEW_FILE
    new = [pattern for pattern in patterns if merged(text, [pattern], base)[1]]
    kept = _helpful(new, text, base, Scorer(_thinned(held_out), output)) if held_out else new
    if kept or not output.exists():
        write_text(output, merged(text, kept, base)[0] if kept else text)
    unhelpful = len(new) - len(kept) if held_out else None
    return Built(len(kept), len(patterns) - len(new), unknown, unhelpful)


def _helpful(patterns: list[Pattern], text: str, base: RuleBase, scorer: Scorer) -> list[Pattern]:
    best, kept = scorer.scored(text), list[Pattern]()
    with progress("Trying rules on held-out videos", len(patterns)) as done:
        for number, pattern in enumerate(patterns):
            if helps(draft := scorer.scored(merged(text, [*kept, pattern], base)[0], best), best):
                best, kept = draft, [*kept, pattern]
            done(number + 1)
    return kept


def _circular(pattern: Pattern, base: RuleBase) -> bool:
    """Whether a step builds on the very predicate that the pattern would infer."""
    names, seen = set(pattern.sequence), set[str]()
    while names := {base.predicate(name) for name in names} - seen:
        seen |= names
        rules = [entry.rule for name in names for entry in base.rules_for(name)]
        names = {leaf.role_and_name[1] for rule in rules for _, leaf in rule.leaves()}
    return base.predicate(pattern.predicate) in seen and not base.is_reserved(pattern.predicate)


def fit_rules(
    annotations: Sequence[str | Path], rules: str | Path, output: str | Path, *, force: bool = False
) -> Fitted:
    """Writes a copy of the file `rules`, with its weights and thresholds fitted to the labels."""
    sources, rules = list(map(Path, annotations)), Path(rules)
    guard = OutputGuard([rules, *filter(Path.is_file, sources)], force=force)
    copy, text = guard.named(Path(output), Origin("fitted rules", rules)), read_text(rules)
    if len(videos := labelled_videos(sources)) < 2:
        raise UsageError("--fit needs two videos or more with tracks and relations. Give more.")
    fitted = fit_constants(Scorer(_thinned(videos), rules), text)
    copy.write(fitted.text)
    return fitted
