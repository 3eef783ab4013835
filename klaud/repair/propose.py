"""Chooses the next repair for a failed attempt."""

from klaud.config.settings import Settings
from klaud.messages import say
from klaud.recipes.edits import SetSetting
from klaud.recipes.family import Setting
from klaud.records.attempt import Repair
from klaud.triage.failure import Failure

MEMORY_FRACTIONS = ("mem-fraction-static", "gpu-memory-utilization")


def propose(failure: Failure, current: list[Setting], settings: Settings) -> Repair | None:
    """`current` are the recipes' settings at the commit that failed."""
    if failure.category != "memory-budget":
        return None
    edits = [
        SetSetting(setting=setting, value=str(lower))
        for setting in current
        if setting.name in MEMORY_FRACTIONS and setting.value
        if (lower := round(float(setting.value) - settings.repair.memory_step, 3))
        >= settings.repair.memory_floor
    ]
    if not edits:
        return None
    return Repair(
        remedy="lower-memory",
        reason=say("repair.lower-memory", changes=edits[0].value),
        edits=tuple(edits),
        signature=failure.signature,
        costs_performance=True,
    )
