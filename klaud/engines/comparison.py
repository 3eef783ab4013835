"""What happens to a flag, key, variable or entry point between two versions of an engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from klaud.engines import replacements
from klaud.engines.findings import Change, Finding, Item, gravity, joined
from klaud.engines.keys import is_mapping, keys_of
from klaud.engines.origin import file_url
from klaud.engines.parser import Reading, parse
from klaud.engines.surface import Surface
from klaud.known.engines import SOURCES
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
        """One finding for the whole item. Of a JSON value, that of its gravest key."""
        found = self.findings(item)
        if len(found) == 1 and found[0].item == str(item):
            return found[0]
        said = [one.sentence for one in found if one.needs_attention]
        note = joined(said) if said else None
        return found[0].but(item=str(item), fix=None, note=note, is_summary=True)

    def findings(self, item: Item) -> list[Finding]:
        """The item's own finding, or one for each key of its JSON value, gravest first."""
        whole, now = self._of_one(item), parse(self.new, item)
        if now.problem or now.unchecked or not now.flag or whole.reassigned:
            return [whole]
        own = [whole] if whole.needs_attention else []
        is_structured = now.flag.schema_name and (now.key or not self.new.is_option_flag(now.flag))
        keys = keys_of(item) if is_mapping(item) else None
        if keys is None and is_structured and (item.computed or is_mapping(item)):
            return [*own, _unknown(item.name, say("preflight.unseen-value"))]
        beside = {key.name.rpartition(".")[2] for key in keys or ()}
        found = {one.item: one for one in (self._of_key(key, beside) for key in keys or ())}
        return sorted([*own, *found.values()], key=gravity) or [whole]

    def wants_history(self, item: Item) -> bool:
        """Whether a still earlier release might name a replacement, or know the item at all."""
        keys = keys_of(item) if is_mapping(item) and parse(self.new, item).is_known else None
        return any(map(self._wants_history, keys or [item]))

    def is_own(self, item: Item) -> bool:
        """Tell whether the item is the engine's, and not NCCL's, PyTorch's or a launcher's."""
        prefixes = SOURCES[self.new.engine].prefixes
        if item.is_flag or item.is_module or item.name.startswith(prefixes):
            return True
        readings = (parse(surface, item) for surface in self.surfaces)
        return any((one.is_known and not one.unchecked) or one.notice for one in readings)

    def _wants_history(self, item: Item) -> bool:
        finding = self._of_one(item)
        if finding.change == "unknown":
            if self.old or not self.is_own(item) or parse(self.new, item).unchecked:
                return False
        elif finding.change != "removed" or finding.fix is not None:
            return False
        # Deprecation comes before removal, so nothing earlier than a release that has it can help.
        return not any(parse(release, item).is_known for release in self.between)

    def _of_key(self, key: Item, beside: set[str]) -> Finding:
        now = parse(self.new, key)
        if now.unchecked:
            # All the keys under one that klaud cannot see into make one finding.
            return _unknown(now.key, say("preflight.unseen-keys"))
        if now.flag and now.flag.unless in beside:
            return _unknown(str(key), say("preflight.plugin-value", key=now.flag.unless or ""))
        return self._of_one(key, alone=False)

    def _of_one(self, item: Item, *, alone: bool = True) -> Finding:
        """Return one item's finding. `alone` says that the keys beside it are not known."""
        now, before = parse(self.new, item), self._before(item)
        if before and _is_captured(before, now):
            return self._captured(item, before, now)
        if now.unchecked:
            why = "preflight.unseen-keys" if item.is_flag else "preflight.unseen-variables"
            return _unknown(str(item), say(why))
        if not now.problem:
            return self._accepted(item, now)
        if alone and now.flag and now.flag.unless:
            return _unknown(str(item), say("preflight.plugin-value", key=now.flag.unless))
        if doubt := self._doubt(item, before, now):
            return _unknown(str(item), doubt)
        if now.problem in ("choice", "needs-value", "takes-no-value"):
            return self._bad_value(item, now)
        return self._gone(item, before, now)

    def _before(self, item: Item) -> Reading | None:
        """How the pinned version takes it. Failing that, the newest release that takes it."""
        if self.old:
            return parse(self.old, item)
        readings = [parse(release, item) for release in self.between]
        return next((reading for reading in readings if not reading.problem), None)

    def _doubt(self, item: Item, before: Reading | None, now: Reading) -> Message | None:
        """Why an apparent refusal may not be one."""
        if now.notice and not (before and before.problem == now.problem == "refused"):
            return None
        if item.is_flag and now.problem == "absent" and not now.schema and not self.new.complete:
            return say("preflight.incomplete")
        if before and (not before.problem or (_is_ignored(before) and not _is_ignored(now))):
            return None
        # The recipe runs today, so a wrapper, a plugin or a patch must be taking it.
        if not now.is_known and not (before and before.is_known):
            is_variable = not item.is_flag and not item.is_module
            return say("preflight.unread" if is_variable else "preflight.undeclared")
        return say("preflight.refused-before" if before else "preflight.unconfirmed")

    def _accepted(self, item: Item, now: Reading) -> Finding:
        if not now.notice:
            return Finding(item=str(item), change="unchanged")
        advice = replacements.replace(item, [self.new])
        finding = self._finding(item, "deprecated-alias", now)
        return finding.but(replacement=advice and str(advice), note=advice and advice.caveat)

    def _captured(self, item: Item, before: Reading, now: Reading) -> Finding:
        """The parser now takes the name for another flag, as its abbreviation or short form."""
        takes = {reading.flag.takes for reading in (before, now) if reading.flag}
        if now.problem or takes == {"nothing", "value"}:
            return self._gone(item, before, now)
        advice = replacements.replace(item, self.surfaces)
        if advice and self.new.flag(str(advice)) == now.flag:
            return self._accepted(item, now)
        finding = self._finding(item, "unchanged", now).but(replacement=advice and str(advice))
        if item.name.startswith("--") or not before.flag or not now.flag:
            return finding.but(note=say("preflight.captured", flag=now.spelling))
        old, new = (max(flag.names, key=len) for flag in (before.flag, now.flag))
        note = say("preflight.reassigned", old=old, new=new)
        return finding.but(change="renamed" if advice else "removed", reassigned=True, note=note)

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
        is_needed = item.is_module or (item.is_flag and not _is_ignored(now))
        fatal = is_needed or now.problem == "refused"
        # Dropping it keeps the meaning only if it already did nothing, or upstream says so.
        inert = any(one and one.notice and one.notice.inert for one in (before, now))
        was_ignored = bool(before and before.problem and (_is_ignored(before) or not fatal))
        idle = was_ignored or (fatal and inert)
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
            spelling = next(iter(before.surface.matches(item.name)), "")
            whole = item.but(name=spelling + "".join(item.name.partition(".")[1:]))
            if spelling and not parse(self.new, whole).problem:
                return finding.but(fix=(whole,), note=say("preflight.ambiguous", flag=spelling))
        if not idle and (flag := replacements.namesake(item, self.new)):
            return finding.but(note=say("preflight.namesake", flag=flag.name))
        return finding.but(fix=(), note=say("preflight.idle")) if idle else finding

    def _finding(self, item: Item, change: Change, source: Reading) -> Finding:
        declared = source.notice or source.flag
        link = None
        if self.upstream and declared and declared.at and source.surface.ref:
            engine = SOURCES[self.new.engine]
            link = file_url(self.upstream, engine, source.surface.ref, declared.at)
        quote = source.notice.text if source.notice else ""
        return Finding(item=str(item), change=change, quote=quote, link=link)


def _unknown(item: str, why: Message) -> Finding:
    return Finding(item=item, change="unknown", note=why)


def _is_ignored(reading: Reading) -> bool:
    """Whether it is a key that its config class lacks and lets pass."""
    return reading.problem == "absent" and bool(reading.schema and not reading.schema.strict)


def _is_captured(before: Reading, now: Reading) -> bool:
    if before.problem or before.key or now.key or not before.flag or not now.flag:
        return False
    if before.flag.dest == now.flag.dest and before.spelling == now.spelling:
        return False
    # A short form that both have may have moved from one flag to the other.
    old = {*before.flag.names, *before.flag.negations}
    long = {name for name in (now.spelling, *now.flag.names) if name.startswith("--")}
    return old.isdisjoint(long or now.flag.names)
