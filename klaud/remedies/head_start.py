"""What klaud leaves for the person who takes over a bump that it has given up."""

import re
from collections.abc import AsyncIterator, Iterable, Sequence

from klaud.engines.advisor import Advisor
from klaud.messages import say
from klaud.records.bump import Bump
from klaud.records.notes import Note
from klaud.records.stages import FAULT_OF_BUMP, Outcome
from klaud.remedies.upstream import Versions
from klaud.triage.failure import Failure

MOST_FILES = 5
MOST_REFUSALS = 3


def needs_head_start(bump: Bump) -> bool:
    """Say whether the bump has failed or regressed, and has no head start yet."""
    given_up = bump.attempts and bump.outcome in (*FAULT_OF_BUMP, Outcome.REGRESSED)
    return bool(given_up and bump.ending and not (bump.ending.head_start or bump.ending.announced))


async def with_head_start(bump: Bump, advisor: Advisor) -> Bump:
    """Add a head start to the ending of a bump that failed or regressed."""
    ending = bump.ending
    if not (ending and needs_head_start(bump)):
        return bump
    repairs = [attempt.repair for attempt in bump.attempts if attempt.repair]
    notes = [
        Note(text=say("notes.tried", number=number, reason=repair.reason), link=repair.link)
        for number, repair in enumerate(repairs, 1)
    ]
    notes += [Note(text=reason) for reason in bump.attempt.refused[-MOST_REFUSALS:]]
    if versions := await Versions.of(advisor):
        notes += [note async for note in _on_trace(bump, ending.failures, versions)]
    if bump.preflight and bump.preflight.range_url:
        notes.append(Note(text=say("notes.range"), link=bump.preflight.range_url))
    if bump.pr and not bump.steering.adopted:
        notes.append(Note(text=say("notes.branch", branch=bump.branch, pr=bump.pr)))
    return bump.with_ending(head_start=tuple(notes))


def engine_files(failures: Iterable[Failure], module: str) -> list[str]:
    """List the engine's own files in the failures' traces, innermost first."""
    # A checkout is often in a folder of the module's name, so the last such folder counts.
    own = re.compile(rf"(?:.*/)?({module}/[\w/]+\.py)")
    found = (own.fullmatch(frame) for failure in failures for frame in failure.frames)
    return list(dict.fromkeys(one[1] for one in found if one))


async def _on_trace(
    bump: Bump, failures: Sequence[Failure], versions: Versions
) -> AsyncIterator[Note]:
    for path in engine_files(failures, versions.engine.module)[:MOST_FILES]:
        change = await versions.change(path)
        place = bump.patched.get(path, "")
        key = "notes.trace-patched" if place else "notes.trace"
        yield Note(
            text=say(key, file=path, change=change.sentence, place=place),
            link=None if change.state == "same" else versions.history_url(path),
        )
