"""The few lines that show a cause."""

import re
from collections.abc import Iterator, Sequence

from klaud.triage.cause import Finding, weight
from klaud.triage.failure import Evidence
from klaud.triage.match.output import Hit
from klaud.triage.match.steps import Step
from klaud.triage.read.lines import Line, message_of, printable
from klaud.triage.rules.book import search
from klaud.triage.signature import normalised

MOST_LINES = 12
LONGEST_QUOTE = 500
FRAME = re.compile(r'File "[^"]+", line \d+|--> \S+:\d+|at .*:\d+')
PYTHON_FRAME = re.compile(r'File "([^"]{1,200})", line \d')
HEADING = re.compile(r":$|validation errors? for \w+$")
PACKAGE = re.compile(r"-packages/(\w+)")
FILLER = re.compile(
    r"[\W_]*$|##\[(?:end)?group\]|\+ |Traceback |During handling|The above exc|.*\ufffd.*\ufffd"
)


def quotes(finding: Finding | None, symptoms: Sequence[Hit], step: Step) -> tuple[Evidence, ...]:
    """The cause first."""
    chosen: dict[tuple[str, str], Evidence] = {}
    for one in _candidates(finding, symptoms, step):
        if not FILLER.match(message_of(one.text)):
            chosen.setdefault((one.file, _gist(one.text)), one)
        if len(chosen) == MOST_LINES:
            break
    return tuple(chosen.values())


def traced_files(finding: Finding | None) -> tuple[str, ...]:
    """Return the files of the traceback above the cause, innermost first, without PyTorch's."""
    files, gap = [], 0
    for _, text in finding.cause.line.before(120) if finding else ():
        found, gap = PYTHON_FRAME.match(message_of(text)), gap + 1
        if gap > 6 or "Traceback (" in text:
            break
        if found:
            files.append(printable(found[1]))
            gap = 0
    return tuple(dict.fromkeys(file for file in files if "/torch/" not in file))[:MOST_LINES]


def whole_message(line: Line) -> str:
    """A heading with what it introduces, and a bare exception with the code that raised it."""
    if HEADING.search(line.message):
        rest = [message_of(text) for _, text in line.after(2)]
    elif re.fullmatch(r"[\w.]+", line.message):
        rest = [message_of(text) for _, text in line.before(2)]
    else:
        return line.message
    return " ".join([line.message, *[text for text in rest if not FILLER.match(text)][:1]])


def _gist(text: str) -> str:
    """Equal for one message from several ranks, not for two tests or two places in the code."""
    message = message_of(text)
    return message if re.search(r"^__|\.\w+[:(]\[?\d", message[:200]) else normalised(message)


def _candidates(finding: Finding | None, symptoms: Sequence[Hit], step: Step) -> Iterator[Evidence]:
    if finding:
        # Of a failed test, its error says more than its name.
        lead = [finding.error] if finding.error else []
        for hit in (*lead, finding.cause):
            yield _quote(hit)
            yield from _around(hit)
        yield from map(_quote, finding.related[:4])
        yield from (_quote(hit) for hit in finding.tests[:3] if hit.rule.role == "test")
        for hit in finding.related[:8]:
            yield _quote(hit)
            if hit.rule is finding.cause.rule and hit.file == finding.cause.file:
                yield from (one for one in _around(hit) if FRAME.match(one.text))
    if weight(finding) < 2:
        yield from map(_quote, symptoms[:8])
    last, file = step.output.last, step.output.file
    if last and (weight(finding) < 2 or (finding and finding.cause.category == "lint")):
        words = [
            one
            for one in last.before(30)
            if one[0] > step.start and not FILLER.match(message_of(one[1]))
        ]
        for number, text in (*reversed(words[:5]), (last.number, last.text), *words[5:]):
            yield _evidence(file, number, text)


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
    """Of a Python traceback: the innermost frame in each package, and any graph capture."""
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
    text = printable(hit.line.text).strip()
    if len(text) > LONGEST_QUOTE:
        text = message_of(text)
        if (found := search(hit.rule, text)) and found.end() > LONGEST_QUOTE:
            start = min(found.start(), found.end() + 100 - LONGEST_QUOTE)
            text = "…" + text[start:]
    return Evidence(file=hit.file, line=hit.line.number, text=text[:LONGEST_QUOTE])


def _evidence(file: str, number: int, text: str) -> Evidence:
    return Evidence(file=file, line=number, text=printable(text).strip()[:LONGEST_QUOTE])
