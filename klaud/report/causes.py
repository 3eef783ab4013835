"""Why a run failed, in one sentence."""

from collections.abc import Sequence

from klaud.messages import Message, say, translated
from klaud.triage.failure import Failure, by_cause

LONGEST_QUOTE = 200


def explain(failures: Sequence[Failure]) -> Message:
    """The main cause and how many jobs it hit. A tentative reading is worded as likely."""
    cause = by_cause(failures)[0]
    first, count = cause[0], len({failure.job for failure in cause})
    if first.verdict == "unknown" or not first.explanation:
        return say("post.cause-unknown", count=count)
    key = "post.cause" if first.confidence == "firm" else "post.cause-likely"
    return say(key, count=count, what=translated(first.explanation))


def describe(failures: Sequence[Failure]) -> Message:
    """Like `explain`, followed by the line of the log that shows it."""
    first = by_cause(failures)[0][0]
    if not first.evidence:
        return explain(failures)
    quote = first.evidence[0].text[:LONGEST_QUOTE]
    return say("post.cause-quoted", cause=explain(failures), quote=quote)
