"""Someone else's image bump, which the adoption label asks klaud to run and report on."""

from collections.abc import Iterable
from contextlib import suppress

from klaud.bot.context import Context
from klaud.bot.intake.claims import sides
from klaud.errors import EditRefused, InputError
from klaud.github.pulls import PullRequest
from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.edits import apply_edits
from klaud.recipes.source import Base
from klaud.records.bump import Bump
from klaud.records.desk import Reply
from klaud.records.ledger import Ledger
from klaud.records.steering import Steering
from klaud.steering import adoption


def asks(context: Context, pull: PullRequest) -> bool:
    """Whether the pull request has the adoption label, and a head that klaud has not tested."""
    labels, judged = context.settings.labels, context.state.ledger.desk.judged
    if not pull.is_open or labels.adopt not in pull.labels or labels.handoff in pull.labels:
        return False
    # A fork's next push would get the same answer.
    return pull.number not in judged or (judged[pull.number] != pull.head and not pull.from_fork)


async def adopt(context: Context, number: int) -> Bump | None:
    """Return a bump for the pull request, or queue a reply that says why there is none."""
    pull = await context.github.pulls.get(number)
    if not asks(context, pull):
        return None
    try:
        found = await _new_bump(context, pull)
    except InputError as error:
        found = say("steer.unreadable", error=str(error))
    if isinstance(found, Bump):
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


async def _new_bump(context: Context, pull: PullRequest) -> Bump | Message:
    triage = context.settings.labels.triage
    if pull.from_fork:
        return say("steer.fork", label=triage)
    if pull.base != context.repository.default_branch:
        return say("steer.other-base", branch=context.repository.default_branch)
    before, after = await sides(context, pull)
    found = adoption.bumped_family(before.families, after.families, triage)
    if isinstance(found, Message):
        return found
    new, old, target = found, before.families[found.name], Image.parse(found.image)
    if not context.base.still_pins(old):
        return say("steer.pin-changed")
    if context.state.is_busy(new.name):
        return adoption.busy(new.name, context.state.bumps)
    files = await context.services.source.files(after, new)
    family = after.layout.with_demand(new, files).but(image=old.image)
    if left := adoption.left_behind(family, target, files, after.layout):
        return say("steer.half-bumped", file=left)
    paths = tuple(await context.github.pulls.files(pull.number))
    notices = {}
    if more := await _beyond_image(context, paths, (before, after), new.name, target):
        notices["notice-more"] = say("steer.more-changes", count=len(more), file=more[0])
    may_push = pull.number in context.state.ledger.desk.pushable
    return Bump.select(family, target, "", context.now).but(
        branch=pull.branch,
        commits=(pull.head,),
        pushed=pull.head,
        base=before.commit,
        files=paths,
        pr=pull.number,
        pr_url=pull.url,
        steering=Steering(adopted=True, may_push=may_push, notices=notices),
    )


async def _beyond_image(
    context: Context, paths: Iterable[str], both: Iterable[Base], name: str, target: Image
) -> list[str]:
    """The changed files that still differ once both sides have the new image."""
    texts = []
    for side in both:
        family = side.families[name]
        files = await context.services.source.files(side, family)
        own = {path: files.read(path) for path in (family.file, *family.recipes)}
        with suppress(EditRefused):
            own |= apply_edits(files, side.layout.image_edits(family, files, target))
        texts.append(own)
    (before, after), changelog = texts, context.settings.changelog
    return [
        path
        for path in paths
        if not (changelog and path.endswith(changelog.file))
        if path not in before or before[path] != after.get(path)
    ]
