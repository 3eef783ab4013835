"""Someone else's image bump, which the adoption label asks klaud to run and report on."""

from collections.abc import Iterable
from contextlib import suppress

from klaud.bot.context import Context
from klaud.bot.intake.claims import sides
from klaud.bot.source import Base
from klaud.errors import EditRefused, InputError
from klaud.github.pulls import PullRequest
from klaud.images.reference import Image, same_image
from klaud.messages import Message, say
from klaud.recipes.edits import SetPin, apply_edits
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout
from klaud.recipes.yamlread import at, load
from klaud.records.bump import Bump
from klaud.records.desk import Reply
from klaud.records.ledger import Ledger
from klaud.records.steering import Steering


def asks(context: Context, pull: PullRequest) -> bool:
    """Whether it carries the label, at a head that klaud has not judged."""
    labels, judged = context.settings.labels, context.state.ledger.desk.judged
    if not pull.is_open or labels.adopt not in pull.labels or labels.handoff in pull.labels:
        return False
    # A fork's next push would get the same answer.
    return pull.number not in judged or (judged[pull.number] != pull.head and not pull.from_fork)


async def adopt(context: Context, number: int) -> Bump | None:
    """The new record. If there can be none, the pull request is told why."""
    pull = await context.github.pulls.get(number)
    if not asks(context, pull):
        return None
    try:
        found = await _candidate(context, pull)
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


async def _candidate(context: Context, pull: PullRequest) -> Bump | Message:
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
    if new.problem:
        return say("plan.unreadable", file=new.file, problem=new.problem)
    if not target:
        return say("steer.not-an-image", image=new.image)
    if not context.base.still_pins(old):
        return say("steer.pin-changed")
    if context.state.is_busy(new.name):
        other = next((c for c in context.state.candidates if c.family.name == new.name), None)
        if other and other.pr:
            busy = say("steer.busy", family=new.name, pr=other.pr)
        else:
            busy = say("steer.selected", family=new.name, image=other.target if other else "?")
        return say("steer.both", first=busy, second=say("steer.how-to-ask"))
    files = await context.services.source.files(after, new)
    family = after.layout.with_demand(new, files).but(image=old.image)
    if left := _left_behind(family, target, files, after.layout):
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


def _left_behind(family: Family, target: Image, files: Files, layout: Layout) -> str | None:
    """A file that has the old image in a place where klaud's own bump would write the new."""
    whole = family.but(recipes=(*family.recipes, *family.shared_recipes))
    for edit in layout.image_edits(whole, files, target):
        if isinstance(edit, SetPin):
            written = at(load(files.read(edit.file), edit.file), edit.path)
            if same_image(str(written), family.image) and not same_image(str(written), str(target)):
                return edit.file
    return None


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
