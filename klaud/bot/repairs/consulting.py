"""Asks the optional model about a failure, within a bump's allowance of calls, tokens and time."""

import time

from klaud.bot.state.journal import Journal
from klaud.config.repair import Model
from klaud.messages import Message, say
from klaud.records.attempt import Consultation
from klaud.repair.advice import question, weighed
from klaud.repair.diagnosis import Diagnosis

OUTPUT_TOKENS = 2000
# The instructions, the answer's schema and what a server wraps them in.
FRAME_TOKENS = 2000
LONGEST_CALL = 90


async def consult(journal: Journal, diagnosis: Diagnosis, model: Model) -> Consultation | None:
    """The answer goes on the record, so no later pass pays for it again."""
    record, signature = journal.record, diagnosis.failure.signature
    before = record.attempt.consultations
    if known := next((c for c in before if c.signature == signature and c.answered), None):
        return known
    if journal.context.dry_run:
        return None
    text = question(diagnosis, record.target, record.preflight)
    spent = [asked for attempt in record.attempts for asked in attempt.consultations]
    asked = Consultation(
        signature=signature,
        model=model.name,
        # No token is shorter than a byte.
        tokens=len(text.encode()) + FRAME_TOKENS + OUTPUT_TOKENS,
        seconds=min(model.time.total_seconds() - sum(c.seconds for c in spent), LONGEST_CALL),
        result=say("repair.model-asked", model=model.name),
    )
    tokens = asked.tokens + sum(c.tokens for c in spent)
    if len(spent) >= model.calls or tokens > model.tokens or asked.seconds <= 0:
        return _skip(journal, say("repair.model-spent", model=model.name))
    try:
        from klaud.repair.llm import ask
    except ImportError:
        return _skip(journal, say("repair.model-missing", model=model.name))

    journal.record = record.with_attempt(consultations=(*before, asked))
    await journal.save()
    began = time.monotonic()
    reply = await ask(model, text, seconds=asked.seconds, output_tokens=OUTPUT_TOKENS)
    seconds = round(time.monotonic() - began, 2)
    asked = asked.but(tokens=reply.tokens or asked.tokens, seconds=seconds, answered=True)
    if isinstance(reply.advice, Message):
        answer = asked.but(result=say("repair.model-failed", model=model.name, why=reply.advice))
    else:
        answer = weighed(reply.advice, asked, diagnosis)
    journal.record = record.with_attempt(consultations=(*before, answer))
    await journal.save()
    return answer


def _skip(journal: Journal, why: Message) -> Consultation | None:
    journal.record = journal.record.with_attempt(refused=(*journal.record.attempt.refused, why))
    return None
