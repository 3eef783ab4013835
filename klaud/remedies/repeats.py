"""No edit is tried twice, and none undoes another."""

from collections.abc import Sequence

from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Setting
from klaud.records.attempt import Repair
from klaud.remedies.changes import Change, display_name, identity, net_changes, number, same_value


def repeated_setting(repair: Repair, earlier: Sequence[Repair]) -> str | None:
    """The name of a setting or pin that this repair would put back as it has been."""
    past = [change for old in earlier for change in net_changes(old.edits)]
    for change in net_changes(repair.edits):
        if any(_reverts(change, old) for old in past):
            return display_name(change.before)
    pins: list[Edit] = [edit for old in earlier for edit in old.edits]
    return next((e.value for e in repair.edits if isinstance(e, SetPin) and e in pins), None)


def _reverts(change: Change, old: Change) -> bool:
    if not old.before.section:
        # It was added to a script, where it then stands in each launch.
        change = Change(
            change.before.but(section=()), change.after and change.after.but(section=())
        )
    now = change.after
    if not now:
        # Dropping what a repair added undoes it; dropping what one renamed or tuned is a new step.
        added = old.revalues and old.before.value is None
        return (added or not old.after) and identity(change.before) == identity(old.before)
    if identity(now) != identity(old.before):
        return False
    if not old.after or identity(old.after) != identity(old.before):
        return True
    held = [value for value in (old.before.value, old.after.value) if value is not None]
    return any(same_value(now.value, value) for value in held) or _overshoots(now, old)


def _overshoots(now: Setting, old: Change) -> bool:
    """Going back past where a change began undoes it. Part of the way back is a new value."""
    began, new = number(old.before.value), number(now.value)
    ended = number(old.after.value) if old.after else None
    if began is None or ended is None or new is None:
        return False
    return (ended - began) * (new - began) < 0
