"""Which members of a group an ending concerns, so that the others can go on."""

from collections.abc import Sequence

from klaud.config.workflows import Jobs
from klaud.recipes.family import Family
from klaud.recipes.jobnames import families_in
from klaud.records.bump import Bump, Ending
from klaud.records.stages import FAULT_OF_BUMP, FAULT_OF_INFRA, Outcome
from klaud.triage.failure import Failure

CAN_SPLIT = frozenset({*FAULT_OF_BUMP, *FAULT_OF_INFRA, Outcome.REGRESSED})
MOST_SPLITS = 3
"""Each one repeats the others' runs. If members keep failing, the image is probably the cause."""


def failed_members(group: Family, failures: Sequence[Failure], jobs: Jobs) -> set[str]:
    """Return the members whose jobs failed. It is empty if some job's name does not tell."""
    named = [families_in(failure.job, group, jobs) for failure in failures]
    return set[str]().union(*named) if all(named) else set()


def concerned(bump: Bump, ending: Ending, jobs: Jobs) -> set[str]:
    """Return the members that the ending is about. It is empty if nothing tells which they are."""
    if ending.failures:
        return failed_members(bump.family, ending.failures, jobs)
    if bump.attempts and (comparison := bump.attempt.comparison):
        each = comparison.members.items()
        if ending.outcome == Outcome.REGRESSED:
            return {n for n, own in each if own.regressions and own.confirmed == ending.blamed}
        if gaps := {name for name, own in each if own.gaps}:
            return gaps
    items = bump.preflight.items if bump.preflight and ending.outcome == Outcome.BLOCKED else ()
    files = {file for item in items if item.blocks for file in item.files}
    members = bump.family.members
    return {one.name for one in members if files & {*one.recipes, *one.shared_recipes}}
