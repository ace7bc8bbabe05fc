"""Who does an action, and to whom. A view shows that it is done; the boxes tell the parts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from i2v_plugins.facts.actions.performance import FAINT, NOBODY, Performance
from i2vcli.backends import EACH_OTHER, SCENE, Array, Lexicon, Objects, gaps

REACH = 0.35  # The greatest gap to the thing that it is done to, in sizes.
REACH_OF_EQUALS = 0.8  # The same between two of a kind, who point and kick from further off.
LEAST_SIZE_RATIO = 0.55  # Two of a kind that differ more are far apart, whatever their boxes say.
LEAST_VOTES = 0.3  # A partner must be the nearest for this share of the action.
CLEAR_SHIFT = 0.05  # In sizes.
SAID_WITHIN_S = 5.0  # What a tracked object does this near in time is not said of the scene too.
PROMINENT = 0.3  # Of the picture's size. Such a person's view shows all that the picture does.


def choose_partners(performance: Performance, objects: Objects, lexicon: Lexicon) -> None:
    """One at a time: whichever of the right kind stays nearest while the action lasts."""
    action, seen = performance.action, performance.seen
    if action.thing is None or objects.kinds[seen.row] == SCENE:
        return
    thing = action.who if action.thing == EACH_OTHER else action.thing
    votes, present = Counter[int](), {}
    for view in np.flatnonzero(performance.chances > FAINT):
        own = seen.positions[view]
        rows, others = objects.company(own)
        fits = np.array([lexicon.is_a(objects.kinds[row], thing) for row in rows], bool)
        sizes = np.stack([np.full(len(rows), objects.size[own]), objects.size[others]])
        apart = gaps(objects.boxes[own], objects.boxes[others]) / sizes.mean(axis=0)
        if thing == action.who:
            fits &= sizes.min(axis=0) > LEAST_SIZE_RATIO * sizes.max(axis=0)
        near = fits & (apart < (REACH_OF_EQUALS if thing == action.who else REACH))
        if near.any():
            votes[rows[near][apart[near].argmin()]] += performance.chances[view]
        present[view] = set(rows)
    for row, count in reversed(votes.most_common()):
        shared = [view for view, rows in present.items() if row in rows]
        if count >= LEAST_VOTES * performance.chances[shared].sum():
            performance.partners[shared] = row


def _leads(objects: Objects, row: int, other: int, steps: Array) -> bool:
    """Whether the first acts on the second. A blow or a push moves both the same way."""
    first, last = max(objects.steps[[row, other], 0]), min(objects.steps[[row, other], 1]) - 1
    second = objects.clock.steps(1.0)
    span = np.clip([steps.min() - second, steps.max()], first, last)
    own, theirs = (objects.starts[r] + span - objects.steps[r, 0] for r in (row, other))
    toward = np.sign((objects.x[theirs] - objects.x[own]).sum())
    shift = toward * (np.diff(objects.x[own]) + np.diff(objects.x[theirs]))[0]
    sizes = objects.size[own].mean(), objects.size[theirs].mean()
    return bool(shift > 0 if abs(shift) > CLEAR_SHIFT * sum(sizes) else sizes[0] >= sizes[1])


def silence_receivers(performances: Sequence[Performance], objects: Objects) -> None:
    """Of one action. The views of one who is pushed show a push as well."""
    by_row = {one.seen.row: one for one in performances}
    for row, one in by_row.items():
        steps = one.seen.positions - objects.starts[row] + objects.steps[row, 0]
        for other in (
            set(one.partners.tolist()) - {NOBODY} if one.action.thing == one.action.who else ()
        ):
            theirs, mine = by_row.get(other), one.partners == other
            if row < other and theirs and (back := theirs.partners == row).any():
                sure = mine & (one.chances >= one.chances[mine].max() / 2)
                receiver, when = (
                    (theirs, back) if _leads(objects, row, other, steps[sure]) else (one, mine)
                )
                receiver.chances[when] = 0


def silence_scene(
    scene: Performance, others: Sequence[Performance], objects: Objects, lexicon: Lexicon
) -> None:
    """The scene says only what no tracked object can. `others` are those of the same action."""
    picture = (objects.video.width * objects.video.height) ** 0.5
    sure = [
        one.seen.row
        for one in others
        if objects.labels[one.seen.row] != SCENE and one.chances.max() >= 0.5
    ]
    if scene.action.who == SCENE:  # A place that waits for its actors is not what a shot is about.
        (starts, ends), (first, end) = objects.frames.T, objects.frames[scene.seen.row]
        in_shot = np.flatnonzero((starts < end) & (ends > first)).tolist()
        sure += [row for row in in_shot if lexicon.acts(objects.kinds[row])]
    reach, (sure_from, sure_until) = objects.clock.steps(SAID_WITHIN_S), objects.steps[sure].T
    for view, position in enumerate(scene.seen.positions):
        rows, positions = objects.company(position)
        acts = np.array([lexicon.acts(objects.kinds[row]) for row in rows], bool)
        has_person = any(lexicon.is_a(objects.kinds[row], "person") for row in rows)
        is_distant = has_person and (objects.size[positions[acts]] < PROMINENT * picture).all()
        step = position - objects.starts[scene.seen.row] + objects.steps[scene.seen.row, 0]
        is_said = ((sure_from < step + reach) & (sure_until > step - reach)).any()
        if is_said or (acts.any() and not is_distant):
            scene.chances[view] = 0
