"""Asks the optional model about a failure, within a bump's allowance of calls, tokens and time."""

import time
from collections.abc import Awaitable, Callable

from klaud.config.repair import Model
from klaud.messages import Message, say
from klaud.records.attempt import Consultation, Repair
from klaud.records.bump import Bump
from klaud.remedies.advice import question, with_advice
from klaud.remedies.diagnosis import Diagnosis
from klaud.remedies.situation import with_refusal

# Reasoning counts as output, and can take many times what the answer does.
LEAST_OUTPUT_TOKENS, MOST_OUTPUT_TOKENS = 2000, 16_000
# The instructions, the answer's schema and what a server wraps them in.
FRAME_TOKENS = 2000
LONGEST_CALL = 180

Save = Callable[[Bump], Awaitable[None]]
"""Stores the bump durably, or raises."""


async def consult(
    bump: Bump, diagnosis: Diagnosis, model: Model, save: Save | None
) -> tuple[Bump, Repair | None]:
    """Return the bump with the model's answer on its attempt, and the repair that it proposes.

    The call is saved before it is made, so a crash cannot lose the count. The answer is saved
    too, so no later pass pays for it again.
    """
    signature, before = diagnosis.failure.signature, bump.attempt.consultations
    if known := next((c for c in before if c.signature == signature and c.answered), None):
        return bump, known.repair
    if not save:
        return bump, None
    text = question(diagnosis, bump.target, bump.preflight)
    spent = [asked for attempt in bump.attempts for asked in attempt.consultations]
    # No token is shorter than a byte.
    given = len(text.encode()) + FRAME_TOKENS
    output = min(model.tokens - sum(c.tokens for c in spent) - given, MOST_OUTPUT_TOKENS)
    asked = Consultation(
        signature=signature,
        model=model.name,
        tokens=given + output,
        seconds=min(model.time.total_seconds() - sum(c.seconds for c in spent), LONGEST_CALL),
        result=say("repair.model-asked", model=model.name),
    )
    if len(spent) >= model.calls or output < LEAST_OUTPUT_TOKENS or asked.seconds <= 0:
        return with_refusal(bump, say("repair.model-spent", model=model.name)), None
    try:
        from klaud.remedies.llm import ask
    except ImportError:
        return with_refusal(bump, say("repair.model-missing", model=model.name)), None

    await save(bump.with_attempt(consultations=(*before, asked)))
    began = time.monotonic()
    reply = await ask(model, text, seconds=asked.seconds, output_tokens=output)
    seconds = round(time.monotonic() - began, 2)
    asked = asked.but(tokens=reply.tokens or asked.tokens, seconds=seconds, answered=True)
    if isinstance(reply.advice, Message):
        answer = asked.but(result=say("repair.model-failed", model=model.name, why=reply.advice))
    else:
        answer = with_advice(reply.advice, asked, diagnosis)
    bump = bump.with_attempt(consultations=(*before, answer))
    await save(bump)
    return bump, answer.repair
