"""Findings as sentences, for a terminal and for the pull request."""

from klaud.engines.findings import Finding, Findings
from klaud.messages import Message, say


def describe(finding: Finding) -> list[Message]:
    """What it means for the recipe, and what klaud did or would do."""
    said = []
    if finding.fixed:
        fix = " ".join(map(str, finding.fix or ()))
        said.append(say("preflight.changed", fix=fix) if fix else say("preflight.dropped"))
    else:
        if finding.fatal:
            said.append(say("preflight.fatal"))
        elif finding.change in ("renamed", "removed"):
            said.append(say("preflight.ignored"))
        if finding.replacement:
            said.append(say("preflight.use", replacement=finding.replacement))
        elif finding.quote:
            said.append(say("preflight.quote", quote=finding.quote))
    return said + ([finding.note] if finding.note else [])


def headline(findings: Findings) -> list[Message]:
    """The verdict, what was not checked, and the companion."""
    said = []
    if findings.new:
        fixed = sum(item.fixed for item in findings.items)
        fatal = len(findings.fatal)
        counts = {"fixed": fixed, "fatal": fatal, "warnings": len(findings.items) - fixed - fatal}
        said.append(say("preflight.checked", count=findings.checked, new=findings.new[:12]))
        said.append(say("preflight.counts", **counts) if findings.items else say("preflight.clean"))
    return [*said, *findings.notes, *([findings.companion.note] if findings.companion else [])]


def summary(findings: Findings) -> list[Message]:
    """One line for each thing found."""
    lines = headline(findings)
    for item in findings.items:
        line = say("preflight.item", item=item.item, change=item.change)
        for sentence in describe(item):
            line = say("preflight.both", first=line, second=sentence)
        lines.append(line)
    return lines
