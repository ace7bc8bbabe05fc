"""The `actions` of rule files, and the rules that each of them stands for."""

import re
from collections.abc import Callable, Collection, Iterator

from pydantic import TypeAdapter, ValidationError

from i2vcli.facts.lexicon import DOES, DOES_TO, EACH_OTHER, NOTHING, Action
from i2vcli.graph.model import SCENE
from i2vcli.names import canonical
from i2vcli.rcb.model import Condition, Phrase, Rule
from i2vcli.validation import OneOrMore, Parsed, Place
from i2vcli.vocabulary import own_label

_KEY = re.compile(r"([^()]+?) ?(?:\(([^()]+)\))?")
_PHRASES: TypeAdapter[list[str]] = TypeAdapter(OneOrMore[Phrase])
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


def read_actions(
    who: str,
    written: dict[str, Parsed],
    place: Place,
    fault: Callable[[Place, str], None],
    family: Action | None = None,
) -> Iterator[tuple[Action, Place]]:
    for key, value in written.items():
        name, here = _KEY.fullmatch(canonical(key)), (*place, key)
        members = dict(value) if isinstance(value, dict) else {}
        own = [members.pop(key) for key in list(members) if canonical(key) == "looks"]
        try:
            phrases = _PHRASES.validate_python(own[0] if own else [] if members else value)
        except ValidationError:
            fault(here, f'"{key}" needs a caption, as in `ride (horse): riding a horse`.')
            continue
        if not name:
            fault(here, f'"{key}" is not an action. Write it as `dance` or `ride (horse)`.')
            continue
        action = Action(who, name[1], name[2] and name[2].strip(), phrases, family)
        yield action, here
        yield from read_actions(who, members, here, fault, action)


def rules_of(action: Action, labels: Collection[str] | None) -> Iterator[Rule]:
    """One about its subject alone; and one about a pair, if its thing can have a track."""
    if action.verb == NOTHING:
        return
    plainer = [family.name for family in action.lineage()[1:]] + _PLAINER
    plainer += [] if action.name in _POSTURES else _POSTURES
    plainer = [name for name in plainer if name != action.name]

    def rule(infer: str, prefix: str, **more: Parsed) -> Rule:
        # These are sound as they are built, and validating hundreds of them would slow each start.
        fact = Condition.model_construct(fact=prefix + action.name)
        return Rule.model_construct(infer=infer, while_=[fact], **more)

    subjects = [action.who, SCENE] if action.who == "person" else [action.who]
    yield rule(
        action.name,
        DOES,
        name=f"{action.who} {action.name}",
        subject=subjects,
        hides=[*plainer, "next to"],
    )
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
            ],
        )
