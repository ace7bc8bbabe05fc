"""The `actions` of rule files, and the rules that each of them stands for."""

import re
from collections.abc import Callable, Collection, Iterator

from pydantic import ValidationError

from i2vcli.facts.lexicon import DOES, DOES_TO, EACH_OTHER, NOTHING, Action
from i2vcli.graph.model import SCENE
from i2vcli.names import canonical
from i2vcli.rcb.model import Condition, Phrase, Rule
from i2vcli.validation import Names, OneOrMore, Parsed, Place, Strict, faults_of
from i2vcli.vocabulary import own_label

_KEY = re.compile(r"([^()]+?) ?(?:\(([^()]+)\))?")
# An action says more than these, which boxes alone can tell.
_PLAINER = ["stand", "walk", "run", "stop", "turn", "jump", "fall", "drive", "park"]
_POSTURES = ["sit", "kneel", "lie down"]
_PLAINER_OF_PAIR = [
    "next to",
    "stand with",
    "move with",
    "meet",
    "approach",
    "move away",
    "hold",
    "carry",
]


class _Keys(Strict):
    """The keys of an action that do not name a member."""

    looks: OneOrMore[Phrase] = []
    brief: bool = False
    unless: Names = []


def read_actions(
    who: str,
    written: dict[str, Parsed],
    place: Place,
    fault: Callable[[Place, str], None],
    family: Action | None = None,
) -> Iterator[tuple[Action, Place]]:
    for key, value in written.items():
        name, here = _KEY.fullmatch(canonical(key)), (*place, key)
        members = dict(value) if isinstance(value, dict) else {"looks": value}
        own = {k: members.pop(k) for k in list(members) if canonical(k) in _Keys.model_fields}
        try:
            keys = _Keys.model_validate(own)
        except ValidationError as error:
            if isinstance(value, dict):
                for at, message in faults_of(error):
                    fault(here + at, message)
                continue
            keys = _Keys()
        if not (keys.looks or members):
            fault(here, f'"{key}" needs a caption, as in `ride (horse): riding a horse`.')
            continue
        if not name:
            fault(here, f'"{key}" is not an action. Write it as `dance` or `ride (horse)`.')
            continue
        thing = name[2] and name[2].strip()
        action = Action(who, name[1], thing, keys.looks, family, keys.brief, keys.unless)
        yield action, here
        yield from read_actions(who, members, here, fault, action)


def rules_of(action: Action, labels: Collection[str] | None) -> Iterator[Rule]:
    """One about its subject alone; and one about a pair, if its thing can have a track."""
    if action.verb == NOTHING:
        return
    families = action.lineage()[1:]
    plainer = [family.name for family in families] + _PLAINER
    plainer += [] if action.name in _POSTURES else _POSTURES
    plainer = [name for name in plainer if name != action.name]

    def rule(infer: str, prefix: str, **more: Parsed) -> Rule:
        # These are sound as they are built, and validating hundreds of them would slow each start.
        fact = Condition.model_construct(fact=prefix + action.name)
        form = "anyone" if prefix == DOES else "fact"
        vetoes = [Condition.model_validate({"not": {form: name}}) for name in action.unless]
        return Rule.model_construct(infer=infer, while_=[fact, *vetoes], **more)

    subjects = [action.who, SCENE] if action.who == "person" else [action.who]
    if not action.brief:  # Such a family's name alone says nothing of one who is seen alone.
        name = f"{action.who} {action.name}"
        yield rule(action.name, DOES, name=name, subject=subjects, hides=[*plainer, "next to"])
    if action.thing and (
        action.thing == EACH_OTHER or labels is None or own_label(action.thing) in labels
    ):
        mutual = action.thing == EACH_OTHER
        yield rule(
            action.verb,
            DOES_TO,
            name=f"{action.who} {action.verb} ({action.thing})",
            subject=[action.who],
            object=[action.who if mutual else action.thing],
            symmetric=mutual,
            hides=[
                n
                for n in (action.name, *plainer, *_PLAINER_OF_PAIR)
                if n != action.verb or n in plainer
            ]
            + [family.verb for family in families if family.thing],
        )
