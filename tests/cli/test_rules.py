import json

import pytest
from scenes import actor, passing, scene

import i2vcli


def test_the_starter_file_checks_passes_and_is_never_overwritten(i2v):
    assert i2v("rules", "init").code == 0
    assert i2v("rules", "test", "rules.yaml").err == "2 of 2 examples passed.\n"
    listed = json.loads(i2v("rules", "list", "--rules", "rules.yaml", "--json").out)
    assert listed[-1]["infers"] == "leave together"
    assert i2v("rules", "init").code == 2


def test_a_failing_example_is_named(i2v, write):
    text = "rules:\n- infer: a\n  while: moving\n  examples:\n  - subject: {path: [[1, 5]]}\n"
    result = i2v("rules", "test", write("r.yaml", text))
    assert result.code == 1 and 'error: r.yaml:5: rule "a": scores 0.0' in result.err


@pytest.mark.parametrize(
    ("graph", "flags", "verdict"),
    [
        (passing(), [], "Fires from"),
        (passing(), ["--subject", 2, "--object", 1], "Fails at step 1"),
        (
            scene(actor((300, 400), (640, 400), (640, 400)), actor((640, 410))),
            [],
            "Fails at step 3",
        ),
    ],
)
def test_explain_names_the_step_that_failed(i2v, graph, flags, verdict):
    i2vcli.write_graph(graph, "g.json")
    result = i2v("rules", "explain", "pass", "g.json", *flags)
    assert verdict in result.out and "█" in result.out and "2. abreast" in result.out


def test_explain_tells_a_wrong_order_from_a_step_that_never_holds(i2v, write):
    i2vcli.write_graph(passing(), "g.json")
    rules = write("r.yaml", "rules: [{infer: bounce, sequence: [receding, approaching]}]")
    assert "it holds, but not" in i2v("rules", "explain", "bounce", "g.json", "--rules", rules).out
    assert 'Did you mean "pass"?' in i2v("rules", "explain", "passs", "g.json").err
