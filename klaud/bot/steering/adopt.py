"""Someone else's image bump, which the adoption label asks klaud to run and report on."""

from dataclasses import replace

from klaud.bot.context import Context
from klaud.bot.decisions.steps import Step, end, note
from klaud.bot.intake.claims import sides
from klaud.errors import InputError
from klaud.github.pulls import PullRequest
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.gate import check_edits
from klaud.recipes.yamltext import EditRefused
from klaud.records.candidate import Candidate
from klaud.records.desk import Reply
from klaud.records.ledger import Ledger
from klaud.records.stages import Outcome
from klaud.records.steering import Steering


def asks(context: Context, pull: PullRequest) -> bool:
    """Whether it carries the label, at a head that klaud has not judged."""
    labels, judged = context.settings.labels, context.state.ledger.desk.judged
    if not pull.is_open or labels.adopt not in pull.labels or labels.handoff in pull.labels:
        return False
    # A fork's next push would get the same answer.
    return pull.number not in judged or (judged[pull.number] != pull.head and not pull.from_fork)


async def adopt(context: Context, number: int) -> Candidate | None:
    """The new record. If there can be none, the pull request is told why."""
    pull = await context.github.pulls.get(number)
    if not asks(context, pull):
        return None
    try:
        found = await _candidate(context, pull)
    except InputError as error:
        found = say("steer.unreadable", error=str(error))
    if isinstance(found, Candidate):
        return found
    key = f"{number}-{pull.head[:8]}-{context.now:%Y%m%d%H%M%S}"
    reply = Reply(key=key, number=number, at=context.now, lines=(found,))

    def declined(ledger: Ledger) -> Ledger:
        desk = ledger.desk
        if desk.judged.get(number) == pull.head:
            return ledger
        judged = desk.judged | {number: pull.head}
        return ledger.with_desk(judged=judged, replies=(*desk.replies, reply))

    await context.amend(declined)
    return None


async def _candidate(context: Context, pull: PullRequest) -> Candidate | Message:
    triage = context.settings.labels.triage
    if pull.from_fork:
        return say("steer.fork", label=triage)
    if pull.base != context.repository.default_branch:
        return say("steer.other-base", branch=context.repository.default_branch)
    before, after = await sides(context, pull)
    bumped = [
        family
        for name, family in after.families.items()
        if name in before.families and before.families[name].image != family.image
    ]
    if len(bumped) != 1:
        return say("steer.not-one-bump", count=len(bumped), label=triage)
    [new] = bumped
    old, target = before.families[new.name], Image.find(new.image)
    if not target:
        return say("steer.not-an-image", image=new.image)
    if not context.base.still_pins(old):
        return say("steer.pin-changed")
    if context.state.is_busy(new.name):
        other = next((c for c in context.state.candidates if c.family.name == new.name), None)
        if other and other.pr:
            return say("steer.busy", family=new.name, pr=other.pr)
        return say("steer.selected", family=new.name, image=other.target if other else "?")
    files = await context.services.source.files(after, new)
    family = after.layout.with_demand(new, files).but(image=old.image)
    return Candidate.select(family, target, "", context.now).but(
        branch=pull.branch,
        commits=(pull.head,),
        pushed=pull.head,
        base=before.commit,
        files=tuple(await context.github.pulls.files(pull.number)),
        pr=pull.number,
        pr_url=pull.url,
        steering=Steering(adopted=True, may_push=pull.number in context.state.ledger.desk.pushable),
    )


async def authors_context(context: Context, candidate: Candidate) -> Context:
    """klaud's edits lie on the author's commit, as they otherwise do on the default branch."""
    return replace(context, base=await context.services.source.at(candidate.commits[0]))


async def commit_edits(context: Context, candidate: Candidate) -> Step:
    """A commit on top of the author's branch. `context` is the author's."""
    base, name = context.base, candidate.family.name
    family = base.families[name]
    try:
        files = await context.files(family)
        checked = check_edits(candidate.edits, family, files, base.layout, context.settings)
    except EditRefused as refusal:
        return end(candidate, Outcome.BLOCKED, say("end.edit", why=str(refusal)), context.now)
    repair = candidate.attempt.repair
    commit = await context.github.git.commit(
        f"Repair {name} ({repair.remedy})\n\n{repair.reason}"
        if repair
        else f"Add the changelog entry for {name}",
        checked.changes,
        parents=candidate.commits[-1:],
        on=base.commit,
        modes={path: base.entries[path].mode for path in checked.changes},
    )
    derived = candidate.but(
        commits=(*candidate.commits, commit),
        derived=len(candidate.edits),
        files=tuple(sorted({*candidate.files, *checked.changes})),
    )
    return note(derived.noting(diff=checked.diff_hash), say("step.committed", commit=commit[:8]))
