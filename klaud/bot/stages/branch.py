"""A bump's branch: commits derived from the default branch and the record's edits."""

from klaud.bot.context import Context
from klaud.bot.policy.steps import Step, end, note
from klaud.errors import EditRefused
from klaud.github.errors import Refused
from klaud.messages import say
from klaud.recipes.changelog import changelog_entry
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import AppendEntry
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bump import Bump
from klaud.records.stages import Outcome


async def add_changelog(context: Context, candidate: Bump) -> Step:
    """The entry links the pull request, and asks for a sweep: so it comes after smoke."""
    url, layout = candidate.pr_url or "", context.base.layout
    entry = changelog_entry(candidate.family, candidate.image, url, context.settings, layout)
    if entry and not any(isinstance(edit, AppendEntry) for edit in candidate.edits):
        candidate = candidate.but(edits=(*candidate.edits, entry)).noting(file=entry.file)
    sweeping = candidate.advanced(context.now).attempting(Attempt(purpose=Purpose.SWEEP))
    return note(sweeping, say("step.smoke-passed"))


async def derive(context: Context, candidate: Bump) -> Step:
    """Commits the default branch plus the edits, on both parents: no force, no textual merge."""
    await context.refresh_base()
    base = context.base
    if not base.still_pins(candidate.family):
        # The next look at the pull request tells a merge from someone else's bump.
        return note(candidate, say("end.superseded"))
    family = base.families[candidate.family.name]
    files = await context.files(family)
    try:
        checked = check_edits(candidate.edits, family, files, base.layout, context.settings)
    except EditRefused as refusal:
        cause = say("end.base-changed", why=str(refusal))
        return end(candidate, Outcome.SUPERSEDED, cause, context.now)
    parents = [candidate.head, base.commit if base.commit != candidate.base else None]
    commit = await context.github.git.commit(
        _message(context, candidate),
        checked.changes,
        parents=[parent for parent in parents if parent],
        on=base.commit,
        modes={path: base.entries[path].mode for path in checked.changes if path in base.entries},
    )
    derived = candidate.but(
        commits=(*candidate.commits, commit),
        base=base.commit,
        derived=len(candidate.edits),
        files=tuple(sorted(checked.changes)),
    )
    if not candidate.ending:
        # A sweep is expected to cover today's points, not those of when the bump began.
        derived = derived.but(family=base.layout.with_demand(family, files))
        derived = derived.noting(diff=checked.diff_hash)
        if candidate.attempts and candidate.attempt.launched_at:
            derived = derived.with_attempt(head=commit).but(wait=None)
    merges = candidate.head and candidate.derived == len(candidate.edits)
    return note(derived, say("step.merged" if merges else "step.derived", commit=commit[:8]))


async def push(context: Context, candidate: Bump) -> Step:
    """Safe to repeat. The commit is on record first, so no pass takes it for a person's."""
    git, commit = context.github.git, candidate.commits[-1]
    head = await git.head(candidate.branch)
    if head is None and candidate.pr:
        return end(candidate, Outcome.CLOSED, say("end.branch-deleted"), context.now)
    if head and head not in candidate.commits:
        return end(candidate, Outcome.HANDED_OFF, say("end.pushed", commit=head[:8]), context.now)
    try:
        if head is None:
            await git.create_branch(candidate.branch, commit)
        elif head != commit:
            await git.fast_forward(candidate.branch, commit)
    except Refused:
        if await git.head(candidate.branch) != head:
            return note(candidate, say("step.push", commit=commit[:8]))
        # GitHub may refuse a commit whose workflows the default branch has changed since.
        await context.refresh_base()
        if context.base.commit == candidate.base or candidate.steering.adopted:
            raise
        return await derive(context, candidate)
    triggered_at = context.now if candidate.pr else None
    pushed = candidate.but(pushed=commit, triggered_at=triggered_at)
    return note(pushed, say("step.push", commit=commit[:8]))


def _message(context: Context, candidate: Bump) -> str:
    name, new = candidate.family.name, candidate.edits[candidate.derived :]
    if not candidate.commits:
        return f"Update {name} to {candidate.image.tag}"
    if new and (repair := candidate.attempt.repair):
        return f"Repair {name} ({repair.remedy})\n\n{repair.reason}"
    if new:
        return f"Add the changelog entry for {name}"
    marker = context.settings.sweep.skip_marker if candidate.ending else None
    return f"Merge {context.repository.default_branch} {marker or ''}".strip()
