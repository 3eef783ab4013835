"""No edit is tried twice, and none undoes another."""

from collections.abc import Sequence

from klaud.recipes.edits import Edit, SetPin
from klaud.records.attempt import Repair
from klaud.repair.changes import Change, net, number, place, same_value, spelled


def retraced(repair: Repair, earlier: Sequence[Repair]) -> str | None:
    """The name of a setting or pin that this repair would put back as it has been."""
    past = [change for old in earlier for change in net(old.edits)]
    for change in net(repair.edits):
        if any(_returns(change, old) for old in past):
            return spelled(change.before)
    pins: list[Edit] = [edit for old in earlier for edit in old.edits]
    return next((e.value for e in repair.edits if isinstance(e, SetPin) and e in pins), None)


def _returns(change: Change, old: Change) -> bool:
    if not old.before.section:
        # It was added to a script, where it then stands in each launch.
        change = Change(
            change.before.but(section=()), change.after and change.after.but(section=())
        )
    now = change.after
    if not now:
        # Dropping what a repair added undoes it; dropping what one renamed or tuned is a new step.
        added = old.revalues and old.before.value is None
        return (added or not old.after) and place(change.before) == place(old.before)
    if place(now) != place(old.before):
        return False
    if not old.after or place(old.after) != place(old.before):
        return True
    held = [value for value in (old.before.value, old.after.value) if value is not None]
    return any(same_value(now.value, value) for value in held) or _way(change) * _way(old) < 0


def _way(change: Change) -> float:
    before, after = (
        number(change.before.value),
        number(change.after.value if change.after else None),
    )
    return 0 if before is None or after is None else after - before
