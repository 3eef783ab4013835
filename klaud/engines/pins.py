"""Decides whether a family's Dynamo pin moves with its engine, and to which build."""

from collections.abc import Sequence
from dataclasses import dataclass

from packaging.version import Version

from klaud.engines.advisor import Advisor
from klaud.engines.companion import PACKAGE, Pairing
from klaud.engines.findings import CompanionMove
from klaud.engines.origin import COMMIT, ref_in_tag, version_of
from klaud.engines.package import Unreadable
from klaud.known.engines import title_of
from klaud.messages import Message, say


@dataclass(frozen=True)
class Pins:
    """The Dynamo pins of one family, and what is known of them and of the published builds."""

    values: tuple[str, ...]
    engine: str
    wanted: Version
    """The engine's version in the new image."""
    is_release: bool
    """False if the new image is a nightly or a vendor's build made after that version."""
    declared: Version | None
    """The newest version of the engine that any of the pins declares."""
    best: Pairing | None

    @property
    def is_commit(self) -> bool:
        return any(version_of(value) is None for value in self.values)


async def dynamo_move(advisor: Advisor, values: Sequence[str]) -> CompanionMove:
    """What should become of the pins. The caller makes the edits."""
    wanted, engine = await advisor.carried_version(), advisor.family.engine
    if not wanted:
        return stays(values, "no-release")
    try:
        search = await advisor.companions()
        best = await search.best(wanted)
        declared = [await _declared(advisor, value, search.versions) for value in values]
    except Unreadable as error:
        return stays(values, "unreadable", why=error.why)
    is_release = version_of(ref_in_tag(engine, advisor.target)) is not None
    newest = None if None in declared else max(filter(None, declared))
    return decide(Pins(tuple(values), engine, wanted, is_release, newest, best))


def decide(pins: Pins) -> CompanionMove:
    name, values, best = title_of(pins.engine), pins.values, pins.best
    engine, declared = f"{name} {pins.wanted}", f"{name} {pins.declared}"
    if pins.declared == pins.wanted and len(values) == 1:
        return stays(values, "fits", engine=engine).but(warning=False)
    is_exact = best is not None and best.engine == pins.wanted
    if pins.is_commit:
        # A person chose that commit, perhaps for a fix, so only a plain mismatch moves it.
        if not pins.declared:
            return stays(values, "commit-unread")
        if not best or not is_exact or pins.declared >= pins.wanted:
            return stays(values, "commit", declared=declared, engine=engine)
        move = _moves(values, "outgrown", best, engine=engine, declared=declared)
        return move.but(warning=False)
    # A nightly is past its release, so a pin that is past it too may suit it better.
    if pins.declared and not pins.is_release and pins.declared >= pins.wanted:
        return stays(values, "ahead", declared=declared, engine=engine)
    if pins.declared and not is_exact and (not best or best.engine <= pins.declared):
        return stays(values, "stays", engine=engine, declared=declared)
    if not best:
        return stays(values, "none", engine=engine)
    if not pins.declared and best.companion < max(map(Version, values)):
        return stays(values, "newer", new=str(best.companion), engine=engine)
    if not is_exact:
        return _moves(values, "nearest", best, engine=engine, declared=f"{name} {best.engine}")
    key = "moved" if pins.is_release else "nightly"
    return _moves(values, key, best, engine=engine).but(warning=not pins.is_release)


def stays(values: Sequence[str], reason: str, /, **args: str | Message) -> CompanionMove:
    old = ", ".join(value if version_of(value) else value[:12] for value in values)
    note = say(f"preflight.companion-{reason}", old=old, **args)
    return CompanionMove(name=PACKAGE, old=tuple(values), note=note, warning=True)


def _moves(values: Sequence[str], reason: str, to: Pairing, **args: str) -> CompanionMove:
    return stays(values, reason, new=str(to.companion), **args).but(new=str(to.companion))


async def _declared(advisor: Advisor, pin: str, published: Sequence[Version]) -> Version | None:
    """The engine's version that a pinned build or commit asks for, if it can be read."""
    library, version = advisor.library, version_of(pin)
    if version and version in published:
        return (await library.declaration(version)).version(advisor.family.engine)
    if COMMIT.fullmatch(pin):
        return (await library.declaration_at(pin)).version(advisor.family.engine)
    return None
