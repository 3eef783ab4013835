"""Finds a repair that repeats or undoes an earlier one, and undoes one on purpose."""

from collections.abc import Sequence

from klaud.recipes.edits import DropSetting, Edit, SetPin
from klaud.recipes.family import Setting
from klaud.records.attempt import Repair
from klaud.remedies.changes import (
    Change,
    display_name,
    identity,
    named,
    net_changes,
    number,
    same_value,
)
from klaud.remedies.diagnosis import Recipes


def repeated_setting(repair: Repair, earlier: Sequence[Repair]) -> str | None:
    """Name a setting or pin to which this repair gives a value that it has had before."""
    past = [change for old in earlier for change in net_changes(old.edits)]
    for change in net_changes(repair.edits):
        if any(_reverts(change, old) for old in past):
            return display_name(change.before)
    pins: list[Edit] = [edit for old in earlier for edit in old.edits]
    return next((e.value for e in repair.edits if isinstance(e, SetPin) and e in pins), None)


def reversal(repair: Repair, recipes: Recipes) -> list[Edit]:
    """Return the edits that take a repair out of the recipes again."""
    edits: list[Edit] = []
    for change in net_changes(repair.edits):
        was = change.before
        worker = [s for s in recipes.settings if (s.file, s.role) == (was.file, was.role)]
        if was.value is None:
            edits += [DropSetting(setting=s) for s in named(worker, was.kind, was.name)]
        else:
            edits += recipes.setting(worker, was.kind, was.name, was.value)
    return list(dict.fromkeys(edits))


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
    """Say whether a number moves back past its first value. Part of the way back is allowed."""
    began, new = number(old.before.value), number(now.value)
    ended = number(old.after.value) if old.after else None
    if began is None or ended is None or new is None:
        return False
    return (ended - began) * (new - began) < 0
