"""`i2v build-rcb`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from i2vcli.cli.options import Force
from i2vcli.cli.output import counted, say


def build_rcb(
    annotations: Annotated[
        list[Path],
        Argument(help="VidVRD, VidOR or i2v files or folders, or Action Genome's folder."),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="YAML", help="The rule file to write or add to.")
    ],
    min_support: Annotated[int, Option(min=1, help="How often a pattern must be seen.")] = 3,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="How often it must come with its relation.")
    ] = 0.1,
    fit: Annotated[
        Path | None, Option(metavar="YAML", help="Mine nothing, but fit this file's constants.")
    ] = None,
    force: Force = False,
) -> None:
    """Mine rules from labelled videos: the static relations, in order, under each dynamic one."""
    from i2vcli.training.rules.build import build_rcb as build
    from i2vcli.training.rules.build import fit_rules

    if fit:
        new = fit_rules(annotations, fit, output, force=force)
        scores = f"mAP on these videos went from {new.before:.1f} to {new.after:.1f}"
        return say(f"{output}: changed {counted(new.changed, 'number')}; {scores}.")
    done = build(annotations, output, min_support, min_confidence, force=force)
    say(f"{output}: added {counted(done.added, 'rule')}; {done.present} more were already there.")
    if done.unhelpful is None:
        say("There are too few videos with tracks to hold any out, so the rules are untested.")
    else:
        say(f"Left out {counted(done.unhelpful, 'rule')} that did not help on held-out videos.")
    if done.unknown_facts:
        say(f"Left out, as no fact or rule gives them: {', '.join(sorted(done.unknown_facts))}.")
