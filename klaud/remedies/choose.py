"""Chooses the next repair for a failed run."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from klaud.engines.advisor import Advisor
from klaud.engines.package import Unreadable
from klaud.engines.surface import Surface
from klaud.errors import EditRefused
from klaud.messages import Message, say
from klaud.recipes.edits import Edit, SetPin
from klaud.recipes.family import Point, Setting
from klaud.records.attempt import Attempt, Repair
from klaud.records.bump import Bump
from klaud.records.lessons import TAKEN_BACK, Lessons, fails_in_patch, since_restart
from klaud.remedies.backends import crashed_library, switch_backend
from klaud.remedies.changes import describe
from klaud.remedies.configured import configured
from klaud.remedies.consult import Save, consult
from klaud.remedies.diagnosis import Diagnosis
from klaud.remedies.fallback import OlderImages, fall_back
from klaud.remedies.lessons import repairs_for_failure
from klaud.remedies.memory import memory
from klaud.remedies.pins import bare_tag, blames_build, blames_companion, move_companion
from klaud.remedies.refused import refusals, refused
from klaud.remedies.repeats import reversal
from klaud.remedies.situation import FailedRun, NoRepair, Repaired, Situation, Why, with_refusal
from klaud.remedies.vetting import vet
from klaud.remedies.workarounds import for_failure, for_slowdown
from klaud.triage.failure import Failure

MAY_PASS = ("preflight.why-unlisted", "preflight.why-download")


async def choose_repair(
    situation: Situation,
    run: FailedRun,
    *,
    older: OlderImages | None = None,
    save: Save | None = None,
    can_wait: bool = False,
) -> Repaired | NoRepair:
    """Try the remedies, then an older image, then the model, and return the first sound repair.

    Without `older` the image stays. Without `save` the model is asked nothing new. With
    `can_wait`, an outage of the engine's source ends the search before any guess is made.
    """
    bump = situation.bump
    if bump.repairs >= situation.settings.budgets.repairs:
        return NoRepair(bump, Why.BUDGET_SPENT)
    try:
        undo: list[Edit] = []
        if (last := bump.attempt.repair) and last.remedy in TAKEN_BACK:
            if not any(failure.signature == last.signature for failure in run.failures):
                result = await _by_remedy(situation, diagnose(situation, run))
                if isinstance(result, Repaired):
                    return result
                # The guess may have caused the new failure, so the old one is answered again.
                run = FailedRun(_failures(bump.attempts, last.signature), passed=run.passed)
            undo = reversal(last, situation.recipes)
        situation = replace(situation, bump=bump.but(edits=(*bump.edits, *undo)))
        diagnoses = diagnose(situation, run)
    except EditRefused as refusal:
        return NoRepair(bump, Why.BASE_CHANGED, str(refusal))
    outage = await _outage(situation.engine, diagnoses)
    if outage and can_wait:
        return NoRepair(bump, Why.SOURCE_DOWN, outage)

    async def save_answer(record: Bump) -> None:
        # The guess is taken back only together with a repair.
        if save:
            await save(record.but(edits=bump.edits))

    result = await _search(situation, diagnoses, older, save and save_answer)
    if isinstance(result, Bump):
        why = Why.SOURCE_DOWN if outage else _why_none(result.attempt, run.failures)
        return NoRepair(result.but(edits=bump.edits), why, outage or "")
    if undo and result.bump.target == bump.target:
        reason = say("repair.taken-back", reason=result.repair.reason, changes=describe(undo))
        return Repaired(result.bump, result.repair.but(reason=reason))
    return result


async def repair_slowdown(situation: Situation) -> Repaired | None:
    """Return a listed repair for a confirmed regression, if there is one and budget for it."""
    bump, settings = situation.bump, situation.settings
    if settings.repair.workarounds and bump.repairs < settings.budgets.repairs:
        with suppress(EditRefused):
            for repair in for_slowdown(situation.recipes, bump.target):
                if isinstance(result := await _apply(situation, bump, repair), Repaired):
                    return result
    return None


def _failures(attempts: Sequence[Attempt], signature: str) -> list[Failure]:
    return [f for attempt in attempts for f in attempt.triage.failures if f.signature == signature]


async def _search(
    situation: Situation,
    diagnoses: Sequence[Diagnosis],
    older: OlderImages | None,
    save: Save | None,
) -> Repaired | Bump:
    """Return the first sound repair, or the bump with the reasons for refusing the others."""
    result = await _by_remedy(situation, diagnoses)
    unpatched = (one for one in diagnoses if not fails_in_patch(one.failure, situation.bump))
    broken = next(filter(blames_build, unpatched), None)
    if isinstance(result, Bump) and older and broken:
        result = await fall_back(situation, result, broken.failure.signature, older)
    if isinstance(result, Bump):
        result = await _by_model(situation, result, diagnoses, save)
    return result


def diagnose(situation: Situation, run: FailedRun) -> list[Diagnosis]:
    """Group the run's failures by signature, with one diagnosis for each group."""
    causes: dict[str, list[Failure]] = {}
    for failure in run.failures:
        causes.setdefault(failure.signature, []).append(failure)
    earlier = _repairs(situation.bump.attempts)
    return [
        Diagnosis(
            failures,
            situation.recipes,
            situation.settings.repair,
            failed_files=_files(p for f in failures for p in run.points.get(f.job, ())),
            passed_files=_files(run.passed),
            tried=[repair.remedy for repair in earlier if repair.signature == signature],
        )
        for signature, failures in causes.items()
    ]


def proposals(
    diagnosis: Diagnosis,
    lessons: Lessons,
    target: str,
    from_source: Mapping[Setting, Sequence[Edit]],
    surface: Surface | None = None,
) -> Iterator[Repair]:
    """Yield the repairs worth trying, best first."""
    yield from repairs_for_failure(diagnosis, lessons, target)
    yield from configured(diagnosis)
    yield from bare_tag(diagnosis)
    yield from refused(diagnosis, from_source)
    yield from for_failure(diagnosis, target)
    yield from memory(diagnosis)
    yield from switch_backend(diagnosis, surface)


async def _by_remedy(situation: Situation, diagnoses: Sequence[Diagnosis]) -> Repaired | Bump:
    bump = situation.bump
    for diagnosis in diagnoses:
        async for repair in _remedies(situation, diagnosis):
            result = await _apply(situation, bump, repair)
            if isinstance(result, Repaired):
                return result
            bump = result
    return bump


async def _by_model(
    situation: Situation, bump: Bump, diagnoses: Sequence[Diagnosis], save: Save | None
) -> Repaired | Bump:
    if model := situation.settings.repair.model:
        for diagnosis in diagnoses:
            bump, repair = await consult(bump, diagnosis, model, save)
            result = await _apply(situation, bump, repair) if repair else bump
            if isinstance(result, Repaired):
                return result
            bump = result
    return bump


async def _remedies(situation: Situation, diagnosis: Diagnosis) -> AsyncIterator[Repair]:
    bump, engine, recipes = situation.bump, situation.engine, diagnosis.recipes
    from_source: dict[Setting, Sequence[Edit]] = {}
    for refusal in refusals(diagnosis):
        fix = await engine.fix(refusal.setting, recipes.settings)
        # With a successor that means something else, dropping the setting would lose its effect.
        if fix or (await engine.explain(refusal.setting)).replacement:
            from_source[refusal.setting] = fix
    surface = await engine.surface() if crashed_library(diagnosis) else None
    for repair in proposals(diagnosis, situation.fresh_lessons, bump.target, from_source, surface):
        yield repair
    if blames_companion(diagnosis):
        tried = {edit.value for edit in bump.edits if isinstance(edit, SetPin)}
        for files in (situation.files, recipes.files):
            tried |= {pin.value for pin in recipes.layout.companions(bump.family, files)}
        if version := await engine.other_companion(tried):
            for repair in move_companion(diagnosis, version):
                yield repair


async def _apply(situation: Situation, bump: Bump, repair: Repair) -> Repaired | Bump:
    """Add the repair's edits to the bump, or note on it why the repair is refused."""
    earlier = _repairs(since_restart(bump.attempts)[1:])
    accepted = await vet(repair, situation, situation.recipes, earlier)
    if isinstance(accepted, Message):
        return with_refusal(bump, accepted)
    return Repaired(bump.but(edits=tuple(accepted[1].edits)), accepted[0])


async def _outage(engine: Advisor, diagnoses: Sequence[Diagnosis]) -> Message | None:
    """Say why the right repair cannot be looked up now, if waiting may help."""
    whys = []
    guesses = any(not refusal.is_sure for diagnosis in diagnoses for refusal in refusals(diagnosis))
    if guesses or any(map(crashed_library, diagnoses)):
        await engine.surface()
        whys += [why for note in engine.notes if isinstance(why := note.args.get("why"), Message)]
    if any(map(blames_companion, diagnoses)):
        try:
            await engine.companions()
        except Unreadable as error:
            whys.append(error.why)
    return next((w for w in whys if w.key in MAY_PASS and w.args.get("error") != "HTTP 404"), None)


def _why_none(attempt: Attempt, failures: Sequence[Failure]) -> Why:
    verdicts = {asked.signature: asked.verdict for asked in attempt.consultations}
    said = {verdicts.get(failure.signature) for failure in failures}
    if said == {"infra"}:
        return Why.MODEL_BLAMES_INFRA
    return Why.ONLY_MODEL_BLAMES_IMAGE if said == {"code"} else Why.NO_REMEDY


def _repairs(attempts: Sequence[Attempt]) -> list[Repair]:
    return [attempt.repair for attempt in attempts if attempt.repair]


def _files(points: Iterable[Point]) -> frozenset[str]:
    return frozenset(point.recipe for point in points if point.recipe)
