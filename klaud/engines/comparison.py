"""What happens to a flag or variable between two versions of an engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from klaud.engines import replacements
from klaud.engines.findings import Change, Finding, Item
from klaud.engines.origin import file_url
from klaud.engines.parser import Reading, parse
from klaud.engines.surface import Surface
from klaud.known.engines import ENGINES
from klaud.messages import Message, say


@dataclass(frozen=True)
class Comparison:
    new: Surface
    old: Surface | None = None
    between: Sequence[Surface] = ()
    """Releases before the new one, newest first."""
    upstream: str = ""
    """The site that links point to."""

    @property
    def surfaces(self) -> list[Surface]:
        return [self.new, *self.between, *filter(None, [self.old])]

    def including(self, release: Surface) -> "Comparison":
        return replace(self, between=(*self.between, release))

    def finding(self, item: Item) -> Finding:
        now, before = parse(self.new, item), self._before(item)
        if before and _is_captured(before, now):
            return self._captured(item, before, now)
        if not now.problem:
            return self._accepted(item, now)
        if doubt := self._doubt(item, before, now):
            return Finding(item=str(item), change="unknown", note=doubt)
        if now.problem in ("choice", "needs-value", "takes-no-value"):
            return self._bad_value(item, now)
        return self._gone(item, before, now)

    def wants_history(self, item: Item) -> bool:
        """Whether a still earlier release might name a replacement, or know the item at all."""
        finding = self.finding(item)
        if finding.change == "unknown":
            if self.old or not self.is_own(item):
                return False
        elif finding.change != "removed" or finding.fix is not None:
            return False
        # Deprecation comes before removal, so nothing earlier than a release that has it can help.
        return not any(parse(release, item).is_known for release in self.between)

    def is_own(self, item: Item) -> bool:
        """Not so a variable of NCCL, PyTorch or the launcher."""
        if item.is_flag or item.name.startswith(ENGINES[self.new.engine].prefixes):
            return True
        readings = (parse(surface, item) for surface in self.surfaces)
        return any(reading.is_known or reading.notice for reading in readings)

    def _before(self, item: Item) -> Reading | None:
        """How the pinned version takes it. Failing that, the newest release that takes it."""
        if self.old:
            return parse(self.old, item)
        readings = [parse(release, item) for release in self.between]
        return next((reading for reading in readings if not reading.problem), None)

    def _doubt(self, item: Item, before: Reading | None, now: Reading) -> Message | None:
        """Why what looks like a refusal may be none."""
        if now.notice and not (before and before.problem == now.problem == "refused"):
            return None
        if item.is_flag and now.problem == "absent" and not self.new.complete:
            return say("preflight.incomplete")
        if before and not before.problem:
            return None
        # The recipe runs today, so a wrapper, a plugin or a patch must be taking it.
        if not now.is_known and not (before and before.is_known):
            return say("preflight.undeclared" if item.is_flag else "preflight.unread")
        return say("preflight.refused-before" if before else "preflight.unconfirmed")

    def _accepted(self, item: Item, now: Reading) -> Finding:
        if not now.notice:
            return Finding(item=str(item), change="unchanged")
        advice = replacements.replace(item, [self.new])
        finding = self._finding(item, "deprecated-alias", now)
        return finding.but(replacement=advice and str(advice), note=advice and advice.caveat)

    def _captured(self, item: Item, before: Reading, now: Reading) -> Finding:
        """Its flag is gone, and the parser takes the name for an abbreviation of another."""
        takes = {reading.flag.takes for reading in (before, now) if reading.flag}
        if now.problem or takes == {"nothing", "value"}:
            return self._gone(item, before, now)
        advice = replacements.replace(item, self.surfaces)
        if advice and self.new.flag(str(advice)) == now.flag:
            return self._accepted(item, now)
        note = say("preflight.captured", flag=now.spelling)
        finding = self._finding(item, "unchanged", now)
        return finding.but(replacement=advice and str(advice), note=note)

    def _bad_value(self, item: Item, now: Reading) -> Finding:
        finding = self._finding(item, "choice-removed", now).but(fatal=True)
        if now.problem != "choice":
            return finding.but(note=say(f"preflight.{now.problem}"))
        if now.notice and now.notice.replacement:
            fixed = item.but(value=now.notice.replacement)
            if not parse(self.new, fixed).problem:
                return finding.but(replacement=fixed.value, fix=(fixed,))
        return finding

    def _gone(self, item: Item, before: Reading | None, now: Reading) -> Finding:
        fatal = item.is_flag or now.problem == "refused"
        # Dropping it keeps the meaning only if it already did nothing, or upstream says so.
        idle = fatal and any(one and one.notice and one.notice.inert for one in (before, now))
        if advice := replacements.replace(item, self.surfaces):
            return self._finding(item, "renamed", advice.source).but(
                replacement=str(advice),
                fatal=fatal,
                fix=() if idle else None if advice.caveat else advice.fix,
                note=say("preflight.idle") if idle else advice.caveat,
            )
        readings = [parse(surface, item) for surface in self.surfaces]
        said = next((reading for reading in readings if reading.notice), before or now)
        finding = self._finding(item, "removed", said).but(fatal=fatal)
        if before and now.problem == "ambiguous":
            whole = item.but(name=before.spelling + "".join(item.name.partition(".")[1:]))
            if before.spelling and not parse(self.new, whole).problem:
                note = say("preflight.ambiguous", flag=before.spelling)
                return finding.but(fix=(whole,), note=note)
        return finding.but(fix=(), note=say("preflight.idle")) if idle else finding

    def _finding(self, item: Item, change: Change, source: Reading) -> Finding:
        declared = source.notice or source.flag
        link = None
        if self.upstream and declared and declared.at and source.surface.ref:
            link = file_url(
                self.upstream, ENGINES[self.new.engine], source.surface.ref, declared.at
            )
        quote = source.notice.text if source.notice else ""
        return Finding(item=str(item), change=change, quote=quote, link=link)


def _is_captured(before: Reading, now: Reading) -> bool:
    if before.problem or not before.flag or not now.flag:
        return False
    spellings = {*before.flag.names, *before.flag.negations}
    return spellings.isdisjoint((now.spelling, *now.flag.names))
