"""Searches the images between the old pin and the target for the first bad one."""

from klaud.bot.actions import Action, Note, Waiting, queue_notice
from klaud.bot.context import Context
from klaud.bot.intake.select import registries
from klaud.bot.policy import experiments
from klaud.bot.stages import branch
from klaud.bot.stages.preflight import plan_other
from klaud.bot.stages.situation import library, situation_of
from klaud.config.settings import Settings
from klaud.errors import EditRefused
from klaud.evidence.experiments import made, obstacle
from klaud.evidence.probes import judge, point_to_probe
from klaud.evidence.snapshot import Snapshot
from klaud.images.between import images_between
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.messages import Message, say
from klaud.planning.upstream import upstream_commits
from klaud.records.attempt import Attempt, Purpose
from klaud.records.bisection import Bisection, Probed
from klaud.records.bump import Bump, Ending
from klaud.records.stages import Outcome, Stage


def has_begun(bump: Bump, settings: Settings) -> bool:
    return any(visit.stage == Stage.BISECT for visit in bump.timeline)


def first(action: Action, before: Bump, seen: Snapshot) -> Action:
    """Put off an ending that blames the image until the search for the first bad one is over."""
    if not isinstance(action, Note) or not (ending := action.record.ending) or not before.pr:
        return action
    bump = action.record
    waiting = isinstance(action, Waiting) and ending.outcome == Outcome.REGRESSED
    is_new = not (before.ending or before.bisection or before.stage == Stage.BISECT)
    by_config = is_new and seen.settings.experiments.bisect and point_to_probe(bump, ending, seen)
    if not (by_config or (bump.steering.bisect and (waiting or (is_new and ending.blamed)))):
        return action
    searching = bump.steered(bisect=False).but(ending=None, postponed=ending)
    return Note(say("step.bisect"), searching.entering(Stage.BISECT, seen.now))


async def step(context: Context, bump: Bump, seen: Snapshot) -> Action:
    if not (ending := bump.postponed):
        # A maintainer has reopened the bump since, so the stage that ended it decides again.
        earlier = [visit.stage for visit in bump.timeline if visit.stage != Stage.BISECT]
        return Note(say("step.asked"), bump.entering(earlier[-1], seen.now))
    if not (search := bump.bisection):
        return await _list_images(context, bump, ending, seen)
    if not (image := search.next_image()):
        return await _report(context, bump, ending, search, seen)
    probes = [one for one in made(bump, Purpose.PROBE) if one.image == image]
    if result := judge(bump, search, probes, seen.settings):
        return _probed(bump, search, image, result)
    given_up = [why for probe in probes for why in probe.evidence]
    for why in filter(None, [*given_up, obstacle(bump, seen.settings, Purpose.PROBE)]):
        good, bad = (search.images[at] for at in search.bounds())
        return _finish(bump, ending, seen, say("evidence.unfinished", good=good, bad=bad, why=why))
    return await _probe(context, bump, search, seen, image)


def _probed(bump: Bump, search: Bisection, image: str, result: Probed) -> Note:
    judged = bump.but(bisection=search.but(probed=search.probed | {image: result}))
    return Note(say(f"step.probe-{result}", image=image), judged)


async def _list_images(context: Context, bump: Bump, ending: Ending, seen: Snapshot) -> Action:
    family, point = bump.family, point_to_probe(bump, ending, seen)
    old = Image.find(family.image)
    if not point or not old:
        return _finish(bump, ending, seen, say("evidence.nothing-to-bisect"))
    between = await images_between(registries(context), old, bump.image, family.architecture)
    search = Bisection(
        images=(family.image, *map(str, between), bump.target),
        releases=tuple(str(one) for one in between if Tag.parse(one.tag).kind == "release"),
        point=point.key,
        signatures=tuple(dict.fromkeys(failure.signature for failure in ending.failures)),
    )
    return Note(say("step.between", count=len(between)), bump.but(bisection=search))


async def _probe(
    context: Context, bump: Bump, search: Bisection, seen: Snapshot, image: str
) -> Action:
    """Commit the image with its own preflight edits, for a scratch branch."""
    other = await plan_other(context, bump, seen, Image.parse(image))
    if not isinstance(other, Bump):
        return _probed(bump, search, image, "skipped")
    try:
        checked = await branch.check(context, bump.family, other.edits)
    except EditRefused:
        return _probed(bump, search, image, "skipped")
    scratch = f"{seen.settings.branch_prefix}{bump.id}-probe-{len(bump.experiments) + 1}"
    probe = Attempt(purpose=Purpose.PROBE, image=image, branch=scratch)
    begun = experiments.begin(bump, probe, (p for p in bump.family.points if p.key == search.point))
    # Without the marker, a workflow that runs on every push would use GPUs on the scratch branch.
    message = f"Probe {bump.family.name} with {other.image.tag} [skip ci]"
    reason, base = say("step.needs-probe", image=image), context.base
    return branch.commit(reason, begun, message, checked, base, base.commit)


async def _report(
    context: Context, bump: Bump, ending: Ending, search: Bisection, seen: Snapshot
) -> Action:
    recipes = (await situation_of(context, bump)).recipes
    own = next((point.recipe for point in bump.family.points if point.key == search.point), None)
    flags = [one for one in recipes.settings if one.kind == "flag" and own in (None, one.file)]
    words = [f"--{flag.name} {flag.value or ''}".strip() for flag in flags]
    culprit = search.closed()
    pair, git = map(Image.parse, (culprit.good, culprit.bad)), context.github.git
    url, commits = await upstream_commits(library(context), git, bump.family, *pair)
    culprit = culprit.but(compare_url=url, commits=commits, command=" ".join(dict.fromkeys(words)))
    if culprit.offer and not bump.steering.adopted:
        await context.amend(lambda ledger: ledger.but(desk=ledger.desk.offering(bump, culprit)))
    found = bump.but(bisection=search.but(culprit=culprit))
    return _finish(found, ending, seen, say("evidence.culprit", good=culprit.good, bad=culprit.bad))


def _finish(bump: Bump, ending: Ending, seen: Snapshot, result: Message) -> Action:
    ended = bump.but(postponed=None).ended(ending.outcome, ending.cause, seen.now)
    ended = ended.but(ending=ending.but(at=seen.now, evidence=(*ending.evidence, result)))
    # An ending that was announced before the search began would change without notifying anyone.
    key = f"bisect-{len(bump.timeline)}"
    return (ending.announced and queue_notice(ended, key, result)) or Note(result, ended)
