from pathlib import Path

import pytest
from scenes import passing, said

import i2vcli

RULE = "version: 1\nrules:\n  - infer: on\n    sequence: [next to, receding]\n    max_gap: 1s\n"


def test_every_mistake_is_listed_with_its_line_and_the_nearest_name(i2v, write):
    text = """\
zones: {door: [[10, 20], [300, 20], [300, 90]]}
disable: [folow]
rules:
  - infer: unload
    sequence:
      - approaching
      - nxt to
    withn: 8s
    weight: 3
  - infer: a
    while: [{measure: sped, over: 1}, subject.next to, learned.rid]
    zone: dor
    zone: dor
  - {infer: b, while: [c]}
  - {infer: c, while: [b]}
  - {infer: d, sequence: [moving], max_gap: soon}
"""
    result = i2v("rules", "check", write("dock.yaml", text))
    expected = [
        (1, "fractions"),
        (2, 'Did you mean "follow"?'),
        (7, 'unknown fact "nxt to" in rule "unload". Did you mean "next to"?'),
        (8, 'Did you mean "within"?'),
        (9, "weight"),
        (11, 'Did you mean "speed"?'),
        (11, "is about a pair"),
        (11, 'Did you mean "learned.ride"?'),
        (12, 'Did you mean "door"?'),
        (13, "duplicate key"),
        (14, "b → c → b"),
        (16, "not a time"),
    ]
    lines = result.err.splitlines()
    assert result.code == 1 and len(lines) == len(expected), result.err
    for number, cause in expected:
        assert any(
            line.startswith(f"error: dock.yaml:{number}: ") and cause in line for line in lines
        )


@pytest.mark.parametrize(
    "text",
    [
        RULE,
        "\ufeff" + RULE.replace("\n", "\r\n"),
        RULE.encode("utf-16"),
        "---\n"
        + RULE.upper().replace("NEXT TO", "Next_To").replace("MAX_GAP", "max-gap")
        + "...\n",
        RULE.replace("next to", "next-to").replace("1s", "1 second") + "groups:\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(write, text):
    assert (1, "on", 2) in said(i2vcli.infer(tracks=passing(), rules=write("r.yaml", text)))


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
CHAIN = "rules:\n" + "".join(f"- {{infer: r{n}, while: [r{n + 1}]}}\n" for n in range(200))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "expands"),
        ("rules: " + "[" * 5000, "nested"),
        ("rules: &a [*a]", "names no anchor"),
        (CHAIN + "- {infer: r200, while: 1}", "too deeply"),
        ("rules:\n\t- infer: a", "tabs"),
        ("rules: [{infer: $a, while: 1, each: {b: [1]}}]", "not set"),
        ("rules: [{infer: a}]", "needs"),
        ("rules: [{infer: a, while: [in zone]}]", "needs a zone"),
        ("version: 2", "version"),
        ("just words", "starts with"),
        ("# caf\xe9".encode("latin-1"), "UTF-8"),
    ],
)
def test_a_bad_file_gets_one_line(i2v, write, text, cause):
    result = i2v("rules", "check", "--rules", write("r.yaml", text))
    assert result.code == 1 and result.err.count("\n") == 1
    assert result.err.startswith("error: r.yaml:") and cause in result.err


def test_a_tag_runs_no_code(i2v, write):
    result = i2v("rules", "check", write("r.yaml", "rules: !!python/object/apply:os.mkdir [ran]"))
    assert result.code == 1 and not Path("ran").exists()


def test_a_label_that_nothing_can_give_is_pointed_out(i2v, write):
    result = i2v("rules", "check", write("r.yaml", "rules: [{infer: a, subject: persn, while: 1}]"))
    assert result.code == 0 and 'warning: r.yaml:1: rule "a" asks for "persn"' in result.err
    assert 'Did you mean "person"?' in result.err
