import pytest

import i2vcli
from i2vcli.documents import read_yaml
from i2vcli.graph.benchmark_words import vocabulary
from i2vcli.rcb.loading import load_rules
from i2vcli.rcb.simulation import random_scenes
from i2vcli.vocabulary import SHIPPED

BASE = load_rules()
SHOWN = BASE.shown(all_relations=True)


def test_the_shipped_examples_pass(i2v):
    result = i2v("rules", "test")
    assert result.code == 0, result.err


def test_libyaml_reads_the_shipped_files_as_users_files_are_read():
    files = list(SHIPPED.rglob("*.yaml"))
    assert len(files) > 9 and [read_yaml(f, shipped=True) for f in files] == list(
        map(read_yaml, files)
    )


def test_every_family_has_a_positive_and_a_negative_example():
    # An example has boxes alone, so it cannot show an action or a touch.
    by_boxes = [e for e in SHOWN[::-1] if not e.action and not e.name.endswith("by touch")]
    families = {entry.where(): entry.rule.examples for entry in by_boxes}
    assert [at for at, examples in families.items() if len({e.fires for e in examples}) < 2] == []


def test_the_base_covers_the_benchmarks():
    inferred = {entry.rule.infer for entry in SHOWN if not entry.action}

    def missing(name):
        words = vocabulary(name)
        return {p for p in words.predicates.split() if words.our_predicate(p) not in inferred}

    assert missing("vidvrd") == set()
    # Boxes say nothing of these.
    unseen = "clean close cut knock open point_to shout_at squeeze wave_hand_to"
    assert missing("vidor") == set(unseen.split())


@pytest.mark.slow
def test_more_predicates_fire_than_the_paper_has():
    cast = [("person", 2.4)] * 8 + [("person", 1.1), ("person", 0.4)] * 2
    names = "dog horse bird turtle whale airplane car bicycle couch ball handbag cup laptop guitar"
    cast += [(label, 0.8) for label in names.split()]
    graph = i2vcli.infer(tracks=random_scenes(cast, 6000, seed=0), all_relations=True)
    fired = {(relation.kind, relation.predicate) for relation in graph.relations}
    counts = {kind: sum(k == kind for k, _ in fired) for kind in ("dynamic", "static")}
    print(counts, {e.rule.infer for e in SHOWN if not e.action} - {name for _, name in fired})
    assert counts["dynamic"] > 35 and counts["static"] > 76
