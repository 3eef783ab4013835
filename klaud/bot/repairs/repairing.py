"""Turns a failed attempt into the next one, within the budget."""

from collections.abc import AsyncIterator, Sequence

from klaud.bot.context import Context
from klaud.bot.policy.judge import needs_repair, out_of_repairs, summary, without_remedy
from klaud.bot.policy.steps import Step, end, note, wait, waiting_since
from klaud.bot.repairs.consulting import consult
from klaud.bot.repairs.fallback import fall_back
from klaud.bot.repairs.lessons import known
from klaud.bot.repairs.vetting import accept, recipes_of
from klaud.bot.stages.preflight import advisor
from klaud.bot.state.journal import Journal
from klaud.config.workflows import Jobs
from klaud.engines.advisor import Advisor
from klaud.engines.package import Unreadable
from klaud.errors import EditRefused
from klaud.github.actions import latest
from klaud.messages import Message, say
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Family, Point, Setting
from klaud.recipes.jobnames import points_in
from klaud.records.attempt import Attempt, Repair
from klaud.records.bump import Bump
from klaud.records.lessons import since_restart
from klaud.records.stages import Outcome, Stage
from klaud.repair.diagnosis import Diagnosis, Recipes
from klaud.repair.pins import blames_build, blames_companion, move_companion
from klaud.repair.propose import proposals
from klaud.repair.refused import refusals
from klaud.triage.failure import Failure

MAY_PASS = ("preflight.why-unlisted", "preflight.why-download")


async def next_repair(journal: Journal) -> Step:
    """Tries what is known to work, then what should, then an older build, then a model's guess."""
    context, candidate = journal.context, journal.record
    digest = await context.services.registry.digest(candidate.image)
    if digest != candidate.digest:
        # The jobs may have pulled another image, or none, so they say nothing of this one.
        cause = say("end.tag-moved" if digest else "end.tag-gone", image=candidate.target)
        return end(candidate, Outcome.BLOCKED, cause, context.now)
    if candidate.repairs >= context.settings.budgets.repairs:
        exhausted = out_of_repairs(candidate, context.now)
        return note(exhausted, say("repair.budget-spent", repairs=candidate.repairs))
    try:
        recipes = await recipes_of(context, candidate)
    except EditRefused as refusal:
        cause = say("end.base-changed", why=str(refusal))
        return end(candidate, Outcome.SUPERSEDED, cause, context.now)
    diagnoses = await _diagnoses(context, candidate, recipes)
    engine = advisor(context, candidate)
    if outage := await _outage(engine, diagnoses):
        reason = say("wait.service", error=outage)
        deadline = waiting_since(candidate, reason, context.now) + context.settings.waits.service
        if context.now < deadline:
            return wait(candidate, reason, context.now, deadline)
    step = (
        await _by_remedy(journal, engine, diagnoses)
        or await _by_older_build(journal, diagnoses)
        or await _by_model(journal, diagnoses)
    )
    if outage and not step:
        return end(journal.record, Outcome.BLOCKED, say("end.service", error=outage), context.now)
    return step or _given_up(context, journal.record)


async def _by_remedy(
    journal: Journal, engine: Advisor, diagnoses: Sequence[Diagnosis]
) -> Step | None:
    for diagnosis in diagnoses:
        async for repair in _remedies(journal.context, journal.record, engine, diagnosis):
            if step := await _made(journal, repair, diagnosis.recipes):
                return step
    return None


async def _by_older_build(journal: Journal, diagnoses: Sequence[Diagnosis]) -> Step | None:
    broken = next(filter(blames_build, diagnoses), None)
    # An adopted pull request's image is its author's choice.
    if not broken or journal.record.steering.adopted:
        return None
    found, passed_over = await fall_back(journal.context, journal.record, broken.failure.signature)
    _refuse(journal, *passed_over)
    if not found:
        return None
    repair, restarted = found
    return _attempting(journal.context, restarted.but(attempts=journal.record.attempts), repair)


async def _by_model(journal: Journal, diagnoses: Sequence[Diagnosis]) -> Step | None:
    if model := journal.context.settings.repair.model:
        for diagnosis in diagnoses:
            answer = await consult(journal, diagnosis, model)
            repair = answer.repair if answer else None
            if repair and (step := await _made(journal, repair, diagnosis.recipes)):
                return step
    return None


async def _outage(engine: Advisor, diagnoses: Sequence[Diagnosis]) -> Message | None:
    """Why the right repair cannot be looked up now, if waiting may help."""
    whys = []
    if any(not refusal.is_sure for diagnosis in diagnoses for refusal in refusals(diagnosis)):
        await engine.surface()
        whys += [why for note in engine.notes if isinstance(why := note.args.get("why"), Message)]
    if any(map(blames_companion, diagnoses)):
        try:
            await engine.companions()
        except Unreadable as error:
            whys.append(error.why)
    return next((w for w in whys if w.key in MAY_PASS and w.args.get("error") != "HTTP 404"), None)


async def _diagnoses(context: Context, candidate: Bump, recipes: Recipes) -> list[Diagnosis]:
    """One for each signature."""
    family, attempts = candidate.family, since_restart(candidate.attempts)
    passed = list(family.points) if any(a.state == "passed" for a in attempts) else []
    if not passed and (run := candidate.attempt.run):
        for job in latest(await context.github.actions.jobs(run.id)):
            passed += (
                _points(job.name, family, context.settings.jobs)
                if job.conclusion == "success"
                else []
            )
    causes: dict[str, list[Failure]] = {}
    for failure in needs_repair(candidate.attempt):
        causes.setdefault(failure.signature, []).append(failure)
    return [
        Diagnosis(
            failures,
            recipes,
            context.settings.repair,
            failed_files=_files(
                [p for f in failures for p in _points(f.job, family, context.settings.jobs)]
            ),
            passed_files=_files(passed),
            tried=[r.remedy for r in _repairs(candidate.attempts) if r.signature == signature],
        )
        for signature, failures in causes.items()
    ]


async def _remedies(
    context: Context, candidate: Bump, engine: Advisor, diagnosis: Diagnosis
) -> AsyncIterator[Repair]:
    recipes = diagnosis.recipes
    from_source: dict[Setting, Sequence[Edit]] = {}
    for refusal in refusals(diagnosis):
        fix = await engine.fix(refusal.setting, recipes.settings)
        # With a successor that means something else, dropping the setting would lose its effect.
        if fix or (await engine.explain(refusal.setting)).replacement:
            from_source[refusal.setting] = fix
    for repair in proposals(diagnosis, known(context), candidate.target, from_source):
        yield repair
    if blames_companion(diagnosis):
        tried = {edit.value for edit in candidate.edits if isinstance(edit, SetPin)}
        for files in (await context.files(candidate.family), recipes.files):
            tried |= {pin.value for pin in recipes.layout.companions(candidate.family, files)}
        if version := await engine.other_companion(tried):
            for repair in move_companion(diagnosis, version):
                yield repair


async def _made(journal: Journal, repair: Repair, recipes: Recipes) -> Step | None:
    context, candidate = journal.context, journal.record
    earlier = _repairs(since_restart(candidate.attempts)[1:])
    accepted = await accept(context, candidate, repair, recipes, earlier)
    if isinstance(accepted, Message):
        _refuse(journal, accepted)
        return None
    return _attempting(context, candidate.but(edits=tuple(accepted[1].edits)), accepted[0])


def _attempting(context: Context, candidate: Bump, repair: Repair) -> Step:
    """One write stores the repair and its count, so no interruption can part them."""
    failures = needs_repair(candidate.attempt)
    points = [key for attempt in candidate.attempts for key in attempt.failed_points]
    points += [
        p.key
        for failure in failures
        for p in _points(failure.job, candidate.family, context.settings.jobs)
    ]
    attempt = Attempt(phase="smoke", repair=repair, failed_points=tuple(dict.fromkeys(points)))
    repaired = candidate.attempting(attempt).entering(Stage.SMOKE, context.now)
    return note(repaired.noting(repair=repair.remedy), repair.reason)


def _given_up(context: Context, candidate: Bump) -> Step:
    """A model's word can spare an image, but never condemn one."""
    failures, now = needs_repair(candidate.attempt), context.now
    verdicts = {asked.signature: asked.verdict for asked in candidate.attempt.consultations}
    said = {verdicts.get(failure.signature) for failure in failures}
    if said == {"infra"}:
        cause = say("repair.model-infra", failure=summary(failures[0]))
        return end(candidate, Outcome.INFRA_FAILED, cause, now, failures)
    if said == {"code"}:
        cause = say("repair.model-only", failure=summary(failures[0]))
        return end(candidate, Outcome.INCONCLUSIVE, cause, now, failures)
    return note(without_remedy(candidate, now), say("step.no-remedy"))


def _refuse(journal: Journal, *reasons: Message) -> None:
    refused = journal.record.attempt.refused
    new = tuple(reason for reason in reasons if reason not in refused)
    journal.record = journal.record.with_attempt(refused=refused + new)


def _repairs(attempts: Sequence[Attempt]) -> list[Repair]:
    return [attempt.repair for attempt in attempts if attempt.repair]


def _points(job: str, family: Family, jobs: Jobs) -> list[Point]:
    """None if the job's name does not tell them from the rest."""
    points = points_in(job, family.points, jobs)
    return points if len(points) < len(family.points) else []


def _files(points: Sequence[Point]) -> frozenset[str]:
    return frozenset(point.recipe for point in points if point.recipe)
