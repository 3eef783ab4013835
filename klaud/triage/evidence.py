"""Chooses the few lines that show a cause."""

import re
from collections.abc import Iterable, Iterator

from klaud.triage.cause import Cause, strength
from klaud.triage.failure import Evidence
from klaud.triage.match.hits import Hit, Strength
from klaud.triage.read.lines import Line, message_of, printable
from klaud.triage.rules.book import search
from klaud.triage.rules.terms import Phrase, Trait
from klaud.triage.signature import normalised
from klaud.triage.verdict import Reading

MOST_LINES = 12
# How many of those the rules fill before the ranker's best lines, with a known cause and without.
BY_RULES, BY_RULES_WITHOUT_CAUSE = 8, 5
# Beside a known cause, a line that the ranker thinks less likely than this is noise.
LEAST_CHANCE = 0.01
LONGEST_QUOTE = 500
FRAME = re.compile(r'File "[^"]+", line \d+|--> \S+:\d+|at .*:\d+')
PYTHON_FRAME = re.compile(r'File "([^"]{1,200})", line \d')
HEADING = re.compile(r":$|validation errors? for \w+$")
PACKAGE = re.compile(r"-packages/(\w+)")


def quotes(cause: Cause | None, job: Reading) -> tuple[Evidence, ...]:
    """The cause's line, what the rules relate to it, and the ranker's best lines."""
    by_rules = list(_of_cause(cause)) if cause else []
    if cause and strength(cause) >= Strength.EXCEPTION:
        in_step = cause.hit.file == job.step.output.file
        by_ranker, room = _ranked(job, LEAST_CHANCE) if in_step else [], BY_RULES
    else:
        symptoms = [*job.symptoms[:3], *job.others.complaints, *job.symptoms[3:]]
        by_ranker, room = _ranked(job, 0), BY_RULES_WITHOUT_CAUSE
        # An exit code says less than any line that the ranker prefers.
        lead = by_ranker[:1] if not cause or cause.hit.has(Trait.FOR_SILENCE) else []
        by_rules = [*lead, *by_rules, *map(_quote, symptoms[:8])]
    chosen = _distinct(by_rules)
    return tuple(_distinct([*chosen[:room], *by_ranker, *chosen[room:]])[:MOST_LINES])


def _distinct(lines: Iterable[Evidence]) -> list[Evidence]:
    chosen: dict[tuple[str, str], Evidence] = {}
    for one in lines:
        if not Phrase.FILLER.is_in(message_of(one.text)):
            chosen.setdefault((one.file, _gist(one.text)), one)
    return list(chosen.values())


def _ranked(job: Reading, least: float) -> list[Evidence]:
    """The ranker's best lines, less exit codes, and less tests' titles without their errors."""
    lines = [
        _quote(line.hit) if line.hit else _evidence(job.step.output.file, line.number, line.text)
        for line in job.best[: 2 * MOST_LINES]
        if line.chance >= least
        if not (line.hit and (line.hit.has(Trait.FOR_SILENCE) or line.hit.rule.role == "report"))
    ]
    return _distinct(lines)


def whole_message(line: Line) -> str:
    """A heading with what it introduces, and a bare exception with the code that raised it."""
    if HEADING.search(line.message):
        rest = [message_of(text) for _, text in line.after(2)]
    elif re.fullmatch(r"[\w.]+", line.message):
        rest = [message_of(text) for _, text in line.before(2)]
    else:
        return line.message
    return " ".join([line.message, *[text for text in rest if not Phrase.FILLER.is_in(text)][:1]])


def _gist(text: str) -> str:
    """A key that one message from several ranks shares, and two tests or places do not."""
    message = message_of(text)
    return message if re.search(r"^__|\.\w+[:(]\[?\d", message[:200]) else normalised(message)


def _of_cause(cause: Cause) -> Iterator[Evidence]:
    # Of a failed test, its error says more than its name.
    for hit in filter(None, (cause.error, cause.hit)):
        yield _quote(hit)
        yield from _around(hit)
    yield from map(_quote, cause.related[:4])
    yield from (_quote(hit) for hit in cause.tests[:3] if hit.rule.role == "test")
    for hit in cause.related[:8]:
        yield _quote(hit)
        if hit.rule is cause.hit.rule and hit.file == cause.hit.file:
            yield from (one for one in _around(hit) if FRAME.match(one.text))


def _around(hit: Hit) -> Iterator[Evidence]:
    """The rest of a message that goes on, and the place in the code that it came from."""
    if hit.line.message.startswith("--> "):
        yield from (_evidence(hit.file, *above) for above in hit.line.before(1))
    following = [(n, text) for n, text in hit.line.after(5) if text.strip()]
    opens = HEADING.search(hit.line.message) or hit.rule.role in ("wrapper", "report")
    for number, text in following[:3]:
        prefix = text.removesuffix(message_of(text))
        indented = text.startswith((" ", "\t", ">", "E  ")) or prefix.endswith("  ")
        indented &= not re.match(r"\s*\d* *\|", text)
        if not (opens or indented or text.endswith("first):")) or text.startswith(("##[", "__")):
            break
        yield _evidence(hit.file, number, text)
        if FRAME.match(message_of(text)):
            return
    yield from _frames(hit)


def _frames(hit: Hit) -> Iterator[Evidence]:
    """The innermost frame in each package of a Python traceback, and any graph capture."""
    places: set[str] = set()
    since = 0
    for number, text in hit.line.before(80):
        message, since = message_of(text), since + 1
        if since > 3 or "Traceback (" in message or len(places) > 3:
            return
        if message.startswith('File "'):
            package = PACKAGE.search(message)
            place = "capture" if "capture" in message else package[1] if package else ""
            if place not in places:
                yield _evidence(hit.file, number, text)
            places.add(place)
            since = 0


def _quote(hit: Hit) -> Evidence:
    """The hit's line. Of a long one, the part that a rule for a known error matched."""
    text = printable(hit.line.text).strip()
    if len(text) <= LONGEST_QUOTE or hit.strength is Strength.VAGUE:
        return _evidence(hit.file, hit.line.number, text)
    text = message_of(text)
    if (found := search(hit.rule, text)) and found.end() + 100 > LONGEST_QUOTE:
        text = "…" + text[min(found.start(), found.end() + 100 - LONGEST_QUOTE) :]
    return Evidence(file=hit.file, line=hit.line.number, text=text[:LONGEST_QUOTE])


def _evidence(file: str, number: int, text: str) -> Evidence:
    """A long line loses its middle, since wrapped errors end with their innermost reason."""
    text, half = printable(text).strip(), LONGEST_QUOTE // 2
    if len(text) > LONGEST_QUOTE:
        text = f"{text[:half]}…{text[1 - half :]}"
    return Evidence(file=file, line=number, text=text)
